const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|fixtures?|golden|e2e)\//i;
const TEST_NAME =
  /(^|\/)(tests?([._-][^/]*)?|conftest\.py|[^/]*[._-](tests?|spec)\.[^/]+|[^/]*(Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)|[^/]+\.(snap|golden|t|bats))$/;

/** Whether a path, by the conventions of common runners, holds tests or their fixtures. */
export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path);
}
