import type { Ecosystem } from "../facts/ecosystem.ts";

export const ecosystem: Ecosystem = {
  config: {
    files: /(^|\/)(gradlew|junit-platform\.properties|META-INF\/services\/org\.junit\.[^/]+)$/,
    sections: { "build.gradle": gradleTestBlocks, "build.gradle.kts": gradleTestBlocks },
  },
  variables: {},
  packageNames: { "pom.xml": /^(?:.*?<\/parent>)?.*?<artifactId>([^<]+)/s },
  reportFolders: { "pom.xml": "target", "build.gradle": "build", "build.gradle.kts": "build" },
};

/** A build script is a program, so every top-level block that speaks of tests counts, but for the dependencies. */
function gradleTestBlocks(script: string): string[] {
  return script.split(/^(?=[^\s}])/m).filter((block) => /test/i.test(block) && !block.startsWith("dependencies"));
}
