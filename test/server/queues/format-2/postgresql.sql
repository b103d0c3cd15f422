SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA darn;
CREATE SCHEMA darn_boss;
CREATE TYPE darn_boss.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE FUNCTION darn_boss.create_queue(queue_name text, options json) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      table_name varchar := 'j' || encode(sha224(queue_name::bytea), 'hex');
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
      INSERT INTO darn_boss.queue (
        name,
        policy,
        retry_limit,
        retry_delay,
        retry_backoff,
        expire_seconds,
        retention_minutes,
        dead_letter,
        partition_name
      )
      VALUES (
        queue_name,
        options->>'policy',
        (options->>'retryLimit')::int,
        (options->>'retryDelay')::int,
        (options->>'retryBackoff')::bool,
        (options->>'expireInSeconds')::int,
        (options->>'retentionMinutes')::int,
        options->>'deadLetter',
        table_name
      )
      ON CONFLICT DO NOTHING
      RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE darn_boss.%I (LIKE darn_boss.job INCLUDING DEFAULTS)', table_name);
      EXECUTE format('ALTER TABLE darn_boss.%1$I ADD PRIMARY KEY (name, id)', table_name);
      EXECUTE format('ALTER TABLE darn_boss.%1$I ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES darn_boss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED', table_name);
      EXECUTE format('ALTER TABLE darn_boss.%1$I ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES darn_boss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i1 ON darn_boss.%1$I (name, COALESCE(singleton_key, '''')) WHERE state = ''created'' AND policy = ''short''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i2 ON darn_boss.%1$I (name, COALESCE(singleton_key, '''')) WHERE state = ''active'' AND policy = ''singleton''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i3 ON darn_boss.%1$I (name, state, COALESCE(singleton_key, '''')) WHERE state <= ''active'' AND policy = ''stately''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i4 ON darn_boss.%1$I (name, singleton_on, COALESCE(singleton_key, '''')) WHERE state <> ''cancelled'' AND singleton_on IS NOT NULL', table_name);
      EXECUTE format('CREATE INDEX %1$s_i5 ON darn_boss.%1$I (name, start_after) INCLUDE (priority, created_on, id) WHERE state < ''active''', table_name);
      EXECUTE format('ALTER TABLE darn_boss.%I ADD CONSTRAINT cjc CHECK (name=%L)', table_name, queue_name);
      EXECUTE format('ALTER TABLE darn_boss.job ATTACH PARTITION darn_boss.%I FOR VALUES IN (%L)', table_name, queue_name);
    END;
    $_$;
CREATE FUNCTION darn_boss.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      table_name varchar;
    BEGIN
      WITH deleted as (
        DELETE FROM darn_boss.queue
        WHERE name = queue_name
        RETURNING partition_name
      )
      SELECT partition_name from deleted INTO table_name;
      EXECUTE format('DROP TABLE IF EXISTS darn_boss.%I', table_name);
    END;
    $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE darn.cursors (
    source text NOT NULL,
    read_from bigint NOT NULL
);
CREATE TABLE darn.documents (
    run_id text NOT NULL,
    name text NOT NULL,
    json text NOT NULL
);
CREATE TABLE darn.format (
    version integer NOT NULL
);
CREATE TABLE darn.jobs (
    id bigint NOT NULL,
    key text NOT NULL,
    subject text NOT NULL,
    repository text NOT NULL,
    lane text NOT NULL,
    task text NOT NULL,
    state text DEFAULT 'waiting'::text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    begun integer DEFAULT 0 NOT NULL,
    added_at bigint NOT NULL,
    not_before bigint DEFAULT 0 NOT NULL,
    lease text,
    lease_until bigint,
    ended_at bigint,
    ending text,
    run_id text,
    verdict text,
    cost_usd double precision DEFAULT 0 NOT NULL,
    error text,
    unpriced_tokens bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE darn.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE darn.jobs_id_seq OWNED BY darn.jobs.id;
CREATE TABLE darn.outbreaks (
    error text NOT NULL,
    repository text NOT NULL,
    began_at bigint NOT NULL
);
CREATE TABLE darn.queue_format (
    version integer NOT NULL
);
CREATE TABLE darn.records (
    run_id text NOT NULL,
    stream text NOT NULL,
    "position" integer NOT NULL,
    json text NOT NULL
);
CREATE TABLE darn.runs (
    id text NOT NULL,
    started_at text NOT NULL,
    kind text NOT NULL,
    folder text NOT NULL,
    title text NOT NULL,
    state text NOT NULL,
    process text NOT NULL,
    verdict text,
    seconds double precision,
    cost_usd double precision,
    error text
);
CREATE TABLE darn.sightings (
    error text NOT NULL,
    event text NOT NULL,
    at bigint NOT NULL
);
CREATE TABLE darn_boss.archive (
    id uuid NOT NULL,
    name text NOT NULL,
    priority integer NOT NULL,
    data jsonb,
    state darn_boss.job_state NOT NULL,
    retry_limit integer NOT NULL,
    retry_count integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    start_after timestamp with time zone NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval NOT NULL,
    created_on timestamp with time zone NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    archived_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE darn_boss.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state darn_boss.job_state DEFAULT 'created'::darn_boss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text
)
PARTITION BY LIST (name);
CREATE TABLE darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state darn_boss.job_state DEFAULT 'created'::darn_boss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    CONSTRAINT cjc CHECK ((name = 'darn-errands'::text))
);
CREATE TABLE darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state darn_boss.job_state DEFAULT 'created'::darn_boss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    CONSTRAINT cjc CHECK ((name = 'darn-runs'::text))
);
CREATE TABLE darn_boss.queue (
    name text NOT NULL,
    policy text,
    retry_limit integer,
    retry_delay integer,
    retry_backoff boolean,
    expire_seconds integer,
    retention_minutes integer,
    dead_letter text,
    partition_name text,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE darn_boss.schedule (
    name text NOT NULL,
    cron text NOT NULL,
    timezone text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE darn_boss.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE darn_boss.version (
    version integer NOT NULL,
    maintained_on timestamp with time zone,
    cron_on timestamp with time zone,
    monitored_on timestamp with time zone
);
ALTER TABLE ONLY darn_boss.job ATTACH PARTITION darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe FOR VALUES IN ('darn-errands');
ALTER TABLE ONLY darn_boss.job ATTACH PARTITION darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd FOR VALUES IN ('darn-runs');
ALTER TABLE ONLY darn.jobs ALTER COLUMN id SET DEFAULT nextval('darn.jobs_id_seq'::regclass);
INSERT INTO darn.cursors VALUES ('logs', 1798280209415);
INSERT INTO darn.format VALUES (1);
INSERT INTO darn.format VALUES (2);
INSERT INTO darn.jobs VALUES (4, '9be1d156117cb4ff1b2db1a06af355a179626a7fc84ea1299da459b8e4a9599f', 'github:alice/shop:ci:main', 'github:alice/shop', 'runs', '{"key":"github:alice/shop:run-71-1","repository":{"forge":"github","slug":"alice/shop"},"actor":{"id":"11","name":"alice","isBot":false},"subject":"github:alice/shop:ci:main","kind":"red-run","run":"71","branch":"main","commit":"0a1b2c3"}', 'waiting', 0, 0, 1798280509096, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (5, '1be832f35510a79cd471ab9ff7da2871f80fe20050f92437d97c918856434215', 'gitea:acme/shop:pull-request:3', 'gitea:acme/shop', 'runs', '{"key":"gitea:acme/shop:review-d6f0cbfd1cc07cea","repository":{"forge":"gitea","slug":"acme/shop"},"actor":{"id":"11","name":"alice","isBot":false},"subject":"gitea:acme/shop:pull-request:3","thread":{"kind":"pull-request","number":"3"},"kind":"review"}', 'waiting', 0, 0, 1798280509105, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (6, 'a7f903d71d06efd56dba4f1a878e42d06f5db3faa440231aec80ee844714060b', 'alert:fa418ad3d10ed90e9b7ed24e371832e499e443964f873a8c0e1d8e6f7f0c6d3b', 'github:alice/shop', 'runs', '{"kind":"alert","key":"alert:fa418ad3d10ed90e9b7ed24e371832e499e443964f873a8c0e1d8e6f7f0c6d3b:1798280509124","subject":"alert:fa418ad3d10ed90e9b7ed24e371832e499e443964f873a8c0e1d8e6f7f0c6d3b","repository":{"forge":"github","slug":"alice/shop"},"title":"TypeError: no price","text":"`TypeError: no price` was raised in a running service.\n\n- Service: `shop`\n- Environment: `production`\n- Release: `1.4.0`\n\n```\nTypeError: no price\n    at total (/app/cart.js:3:9)\n```","release":"1.4.0","url":null,"outcome":"report"}', 'waiting', 0, 0, 1798280509142, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (9, 'f463cb4bfc185484e2f29fb1def27e243f98d5624919e3396602191bba732f4a', 'poll logs', '', 'errands', '{"kind":"poll","source":"logs"}', 'waiting', 0, 0, 1798280509189, 1798280510000, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (1, '03190d5fd52bbc0d96cbd8ac5cbcd61d62395e5cdf14da8ba5d38dd2bc5ba0a3', 'github:alice/shop:issue:7', 'github:alice/shop', 'runs', '{"key":"github:alice/shop:comment-401","repository":{"forge":"github","slug":"alice/shop"},"actor":{"id":"11","name":"alice","isBot":false},"subject":"github:alice/shop:issue:7","thread":{"kind":"issue","number":"7"},"kind":"mention","text":"@darn fix this","place":null}', 'ready', 0, 0, 1798280509035, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (7, '15b5478ff3c98744d1110a4575c4c3438c2850682968b1e679d71ff2eb5009cc', 'stop gitea:acme/shop:comment-1', 'gitea:acme/shop', 'errands', '{"key":"gitea:acme/shop:comment-1","repository":{"forge":"gitea","slug":"acme/shop"},"actor":{"id":"7","name":"alice","isBot":false},"subject":"gitea:acme/shop:issue:1","thread":{"kind":"issue","number":"1"},"kind":"stop"}', 'ready', 0, 0, 1798280509161, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (8, '6a7fbab30e7af33ec6230ab3ddb194a508c7ddd79755c21512a6986662443bd5', 'sentry 80f358fcb75eb506b2d4da7288e3e101e03f529b02b3dcf452e5f3a01de2456f', '', 'errands', '{"kind":"sentry-issue","url":"https://acme.sentry.io/issues/4207/","project":"shop"}', 'ready', 0, 0, 1798280509178, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0);
INSERT INTO darn.jobs VALUES (2, '8cb25d2144fa1c6ad7a96114847bdc9faa69fc5f2a2f7a3d2a3b9b2f4738f583', 'github:alice/shop:issue:1', 'github:alice/shop', 'runs', '{"key":"github:alice/shop:comment-501","repository":{"forge":"github","slug":"alice/shop"},"actor":{"id":"11","name":"alice","isBot":false},"subject":"github:alice/shop:issue:1","thread":{"kind":"issue","number":"1"},"kind":"mention","text":"@darn reword the notes, 谢谢","place":null}', 'done', 1, 1, 1798280509056, 0, NULL, 1798280569401, 1798280509405, NULL, '0d1e946e', 'verified', 0.25, NULL, 0);
INSERT INTO darn.jobs VALUES (3, 'a5c313397b62d6d6e485a8b794a076b4ba3bf78596c44932a737dd8a92e434bb', 'github:alice/shop:issue:2', 'github:alice/shop', 'runs', '{"key":"github:alice/shop:label-2-2026-12-26T10:00:00Z","repository":{"forge":"github","slug":"alice/shop"},"actor":{"id":"11","name":"alice","isBot":false},"subject":"github:alice/shop:issue:2","thread":{"kind":"issue","number":"2"},"kind":"label"}', 'running', 1, 1, 1798280509073, 0, '05bbef40-bb9f-40d3-95f7-f2b42c21c80e', 1798280569414, NULL, NULL, NULL, NULL, 0.5, NULL, 0);
INSERT INTO darn.outbreaks VALUES ('fa418ad3d10ed90e9b7ed24e371832e499e443964f873a8c0e1d8e6f7f0c6d3b', 'github:alice/shop', 1798280509124);
INSERT INTO darn.queue_format VALUES (1);
INSERT INTO darn.queue_format VALUES (2);
INSERT INTO darn.sightings VALUES ('0075a01ab01cb1dcbea45f6c2548d36b03dc72c41752aecc25b5a190174e33ec', 'b', 1798280509148);
INSERT INTO darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe VALUES ('9fdc5962-9e35-494c-9fb3-4e8b1bf1cb22', 'darn-errands', 0, '{"id": 7}', 'created', 2, 0, 0, false, '2026-12-26 10:21:49.363016+00', NULL, NULL, NULL, '00:15:00', '2026-12-26 10:21:49.363016+00', NULL, '2027-01-09 10:21:49.363016+00', NULL, NULL, 'standard');
INSERT INTO darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe VALUES ('08728eb1-f15f-4c63-ba9c-685b556a4d53', 'darn-errands', 0, '{"id": 8}', 'created', 2, 0, 0, false, '2026-12-26 10:21:49.363016+00', NULL, NULL, NULL, '00:15:00', '2026-12-26 10:21:49.363016+00', NULL, '2027-01-09 10:21:49.363016+00', NULL, NULL, 'standard');
INSERT INTO darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd VALUES ('eb16965a-d3a5-4394-9d7c-d22fcb9f4c1f', 'darn-runs', 0, '{"id": 1}', 'created', 2, 0, 0, false, '2026-12-26 10:21:49.363016+00', NULL, NULL, NULL, '00:15:00', '2026-12-26 10:21:49.363016+00', NULL, '2027-01-09 10:21:49.363016+00', NULL, NULL, 'standard');
INSERT INTO darn_boss.queue VALUES ('darn-runs', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd', '2026-12-26 10:21:48.819731+00', '2026-12-26 10:21:48.819731+00');
INSERT INTO darn_boss.queue VALUES ('darn-errands', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe', '2026-12-26 10:21:48.848765+00', '2026-12-26 10:21:48.848765+00');
INSERT INTO darn_boss.version VALUES (24, NULL, NULL, NULL);
SELECT pg_catalog.setval('darn.jobs_id_seq', 9, true);
ALTER TABLE ONLY darn.cursors
    ADD CONSTRAINT cursors_pkey PRIMARY KEY (source);
ALTER TABLE ONLY darn.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY darn.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY darn.jobs
    ADD CONSTRAINT jobs_key_key UNIQUE (key);
ALTER TABLE ONLY darn.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY darn.outbreaks
    ADD CONSTRAINT outbreaks_pkey PRIMARY KEY (error);
ALTER TABLE ONLY darn.queue_format
    ADD CONSTRAINT queue_format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY darn.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (run_id, stream, "position");
ALTER TABLE ONLY darn.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY darn.sightings
    ADD CONSTRAINT sightings_pkey PRIMARY KEY (error, event);
ALTER TABLE ONLY darn_boss.archive
    ADD CONSTRAINT archive_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY darn_boss.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe
    ADD CONSTRAINT j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd
    ADD CONSTRAINT jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY darn_boss.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY darn_boss.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);
ALTER TABLE ONLY darn_boss.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY darn_boss.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
CREATE INDEX jobs_by_end ON darn.jobs USING btree (ended_at);
CREATE INDEX jobs_by_state ON darn.jobs USING btree (state, lane);
CREATE INDEX runs_by_time ON darn.runs USING btree (started_at);
CREATE INDEX archive_i1 ON darn_boss.archive USING btree (archived_on);
CREATE UNIQUE INDEX j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_i1 ON darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::darn_boss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_i2 ON darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::darn_boss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_i3 ON darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::darn_boss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_i4 ON darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::darn_boss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_i5 ON darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::darn_boss.job_state);
CREATE UNIQUE INDEX jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_i1 ON darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::darn_boss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_i2 ON darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::darn_boss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_i3 ON darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::darn_boss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_i4 ON darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::darn_boss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_i5 ON darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::darn_boss.job_state);
ALTER INDEX darn_boss.job_pkey ATTACH PARTITION darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe_pkey;
ALTER INDEX darn_boss.job_pkey ATTACH PARTITION darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd_pkey;
ALTER TABLE ONLY darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES darn_boss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES darn_boss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY darn_boss.j3037c8c688f43ddaafa5b4b88387dc724b84cd38155282fd18ac25fe
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES darn_boss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY darn_boss.jcfac7460fad415c1f13917421b4d4eaa36fc34d454c5dac99cb015fd
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES darn_boss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY darn_boss.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES darn_boss.queue(name);
ALTER TABLE ONLY darn_boss.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES darn_boss.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY darn_boss.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES darn_boss.queue(name) ON DELETE CASCADE;
