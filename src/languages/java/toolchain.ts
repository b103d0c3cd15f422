import { join } from "node:path";
import type { Toolchain } from "../facts/toolchain.ts";

export const toolchain: Toolchain = {
  programs: ["java", "mvn"],
  locators: ["JAVA_HOME", "MAVEN_HOME", "M2_HOME"],
  installationVariables: ["JAVA_HOME", "MAVEN_HOME"],
  // Maven refuses a cached artifact that came from a mirror it does not know of, and the settings.xml that names the
  // user's mirrors is kept out for its passwords. Without its record of where artifacts came from, it takes them all.
  environment: { MAVEN_OPTS: "-Daether.enhancedLocalRepository.trackingFilename=_darn.repositories" },
  homeOption: { variable: "MAVEN_OPTS", prefix: "-Duser.home=" },
  caches: { sign: /(^|\/)(mvnw?|pom\.xml)$|\.(java|kt|scala)$/, folders: (_, home) => [join(home, ".m2/repository")] },
};
