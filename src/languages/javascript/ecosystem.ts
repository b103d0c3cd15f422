import type { Ecosystem } from "../facts/ecosystem.ts";
import { packages } from "./packages.ts";

export const ecosystem: Ecosystem = {
  config: {
    files: /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs)$/i,
    tools: ["ava", "nyc", "c8"],
    brings: { tsc: "tsconfig", "vue-tsc": "tsconfig" },
    keys: { "package.json": ["*", "scripts", "config", "eslintConfig"] },
  },
  variables: { steering: /^NODE_/, ofTasks: /^(npm_lifecycle_\w+|npm_command)$/ },
  packageNames: { "package.json": /"name"\s*:\s*"([^"]+)"/, "project.json": /"name"\s*:\s*"([^"]+)"/ },
  packages,
  wrappers: {
    "npm exec": "",
    "pnpm exec": "",
    "yarn exec": "",
    npx: "-p --package",
    bunx: "",
    "cross-env": "",
    dotenv: "-e",
    c8: "-r",
    nyc: "-r",
  },
  lints:
    /^((npm|pnpm|yarn)( run)? (lint\S*|typecheck)|(npx )?(eslint|prettier|standard|xo|biome|tsd))( |$)|\btsc .*--noEmit/,
  installs: /^(npm|pnpm|yarn|bun) (global )?(install|i|ci|add|update|upgrade|up)( |$)|^yarn$|^(bunx|(pnpm|yarn) dlx) /,
  missingPackage: {
    error: /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)[^'\n]*'/,
    lists: /^package\.json$/,
    installAll: { "pnpm-lock.yaml": "pnpm install", "yarn.lock": "yarn install", "package.json": "npm install" },
    installOne: "npm install",
  },
};
