# Copy this to .github/workflows/. docs/ci.md explains its variables.
name: Unswayed review

on: pull_request

permissions:
  contents: read

concurrency:
  group: unswayed-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install Unswayed
        env:
          PACKAGE: ${{ vars.UNSWAYED_PACKAGE }}
        run: pip install "${PACKAGE:?Set the variable UNSWAYED_PACKAGE to a wheel or a git URL.}"

      - name: Review the diff
        env:
          UNSWAYED_MODEL: ${{ vars.UNSWAYED_MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          # Through the environment, so that the shell never reads a title as a command.
          TITLE: ${{ github.event.pull_request.title }}
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
          REF: ${{ github.repository }}#${{ github.event.pull_request.number }}
        run: |
          # With no model named, the small embedded one would be downloaded and be the gate.
          if [[ "${UNSWAYED_MODEL:-}${UNSWAYED_URL:-}" != *[![:space:]]* ]]; then
            echo "Set the variable UNSWAYED_MODEL to a model, such as openai:NAME," \
              "or give this step UNSWAYED_URL and UNSWAYED_KEY." | tee -a "$GITHUB_STEP_SUMMARY" >&2
            exit 1
          fi

          git diff "$BASE...$HEAD" > "$RUNNER_TEMP/change.diff"
          cd "$RUNNER_TEMP"
          if [ ! -s change.diff ]; then
            echo "There is no change to review." >> "$GITHUB_STEP_SUMMARY"
            exit 0
          fi

          verdict=0
          unswayed review change.diff --title "$TITLE" --ref "$REF" --advisory --json \
            > review.json || verdict=$?
          if [ -s review.json ]; then
            id=$(python -c 'import json, sys; print(json.load(sys.stdin)["id"])' < review.json)
            # `show` exits with the verdict too.
            unswayed show "$id" --format md >> "$GITHUB_STEP_SUMMARY" || true
          fi
          exit "$verdict"
