import { isWithin } from "../../core/paths.ts";
import type { Mount } from "../mounts.ts";
import { type Container, supervisorOf } from "./container.ts";
import { ask, type Engine } from "./engine.ts";

/**
 * Ends every process of a command, empties the folders that live in memory, and prints whatever a new container would
 * not have. Only the supervisor's group owns processes that may stay. With `-depth` or `-delete`, BusyBox's `find`
 * would ignore `-xdev` and enter the mounts, the copy among them.
 */
const SWEEP = `
has_strangers() { for entry in /proc/[0-9]*; do [ -G "$entry" ] || [ ! -e "$entry" ] || return 0; done; return 1; }
kill -9 -1 2>/dev/null
while has_strangers; do :; done
for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
  [ -r $file ] && while read -r name count; do [ $name = oom_kill -a $count != 0 ] && echo $name; done <$file
done
for table in /proc/sysvipc/* $1; do
  [ -r $table ] && { read -r heading; read -r row && echo "in use: $table"; } <$table
done
shift
find "$@" -xdev -mindepth 1 ! -type d -exec rm -f {} + 2>/dev/null
find "$@" -xdev -mindepth 1 -type d -exec rmdir -p {} + 2>/dev/null
find "$@" -xdev -mindepth 1 2>/dev/null && find /dev -xdev -type f || echo "not emptied"
`;

/** A port stays taken for a minute after its connections have closed. */
const PORT_TABLES = "/proc/net/tcp /proc/net/tcp6";

type Swept = { isLikeNew: boolean; ranOutOfMemory: boolean };

export async function sweep(
  engine: Engine,
  { name }: Container,
  mounts: readonly Mount[],
  sharesNetwork: boolean,
): Promise<Swept> {
  const inMemory = ["/dev/shm", "/dev/mqueue", ...mounts.filter(({ kind }) => kind === "home").map(({ at }) => at)];
  const script = ["/bin/sh", "-c", SWEEP, "sh", sharesNetwork ? "" : PORT_TABLES, ...inMemory];
  const said = await ask(engine, ["exec", `--user=${supervisorOf(engine)}`, name, ...script]).catch(() => "not swept");
  const leadsToMount = (line: string): boolean => line.startsWith("/") && mounts.some(({ at }) => isWithin(line, at));
  const left = said.split("\n").filter((line) => line && !leadsToMount(line));
  return { isLikeNew: left.length === 0, ranOutOfMemory: left.includes("oom_kill") };
}
