name: darn
description: Fixes the bug in an issue, a pull request or a failed run, and proves it.

inputs:
  token:
    description: The token that darn comments and pushes with.
    default: ${{ github.token }}
  model:
    description: The model, as PROVIDER/NAME or none. By default, that of the provider whose key is in the environment.
  base-url:
    description: The model server's address.
  max-cost:
    description: The most that a run may spend, in US dollars.
  price:
    description: The model's price as IN,OUT, in US dollars per million tokens, where darn does not know it.
  reasoning-effort:
    description: auto, none, low, medium, high, xhigh or max.
  sandbox:
    description: auto, bwrap, docker or none.
  log:
    description: A file that holds the failed job's log.
  command:
    description: The shell command that failed.

runs:
  using: composite
  steps:
    - name: Install darn and its sandbox
      shell: bash
      env:
        ACTION_PATH: ${{ github.action_path }}
        SANDBOX: ${{ inputs.sandbox }}
      run: |
        as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
        if [ "$(uname)" = Linux ] && [ "$SANDBOX" != none ] && [ "$SANDBOX" != docker ]; then
          if ! command -v bwrap >/dev/null; then
            as_root apt-get update -qq
            as_root apt-get install -y -qq bubblewrap
          fi
          # Ubuntu 24.04 keeps user namespaces from ordinary users, wherever bubblewrap came from.
          limit=kernel.apparmor_restrict_unprivileged_userns
          if ! bwrap --unshare-all --ro-bind / / true 2>/dev/null && [ "$(sysctl -n $limit 2>/dev/null)" = 1 ]; then
            echo "bubblewrap cannot start. Setting $limit=0 on this machine, until it restarts."
            as_root sysctl -q -w $limit=0 || true
          fi
        fi
        cd "$ACTION_PATH"
        npm ci --include=dev --no-audit --no-fund

    # Inputs go through the environment, so that the shell never reads them as code.
    - name: Run darn
      shell: bash
      env:
        ACTION_PATH: ${{ github.action_path }}
        TOKEN: ${{ inputs.token }}
        MODEL: ${{ inputs.model }}
        BASE_URL: ${{ inputs.base-url }}
        MAX_COST: ${{ inputs.max-cost }}
        PRICE: ${{ inputs.price }}
        EFFORT: ${{ inputs.reasoning-effort }}
        SANDBOX: ${{ inputs.sandbox }}
        LOG: ${{ inputs.log }}
        COMMAND: ${{ inputs.command }}
      run: |
        export DARN_GITHUB_TOKEN="$TOKEN" DARN_GITEA_TOKEN="$TOKEN"
        exec node "$ACTION_PATH/bin/darn.js" ci \
          ${MODEL:+--model "$MODEL"} ${BASE_URL:+--base-url "$BASE_URL"} ${MAX_COST:+--max-cost "$MAX_COST"} \
          ${PRICE:+--price "$PRICE"} ${EFFORT:+--reasoning-effort "$EFFORT"} \
          ${SANDBOX:+--sandbox "$SANDBOX"} ${LOG:+--log "$LOG"} ${COMMAND:+-- "$COMMAND"}
