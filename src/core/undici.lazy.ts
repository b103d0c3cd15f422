export { EnvHttpProxyAgent, fetch, request } from "undici";
