export { EnvHttpProxyAgent, request } from "undici";
