const { Session } = require("node:inspector");

const session = new Session();
session.connect();

/**
 * Asks V8's inspector, which answers at once on its own thread. Undefined if it refuses.
 * @template Answer
 * @param {string} method
 * @param {object} [parameters]
 * @returns {Answer | undefined}
 */
function ask(method, parameters = {}) {
  let answer;
  session.post(method, parameters, (_error, result) => {
    answer = result;
  });
  return answer;
}

module.exports = { session, ask };
