# Copy this to .github/workflows/. docs/ci.md explains its variables.
name: Unswayed review

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: unswayed-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      PULL: ${{ github.event.pull_request.number }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      - name: Install Unswayed
        env:
          PACKAGE: ${{ vars.UNSWAYED_PACKAGE }}
        run: pip install "${PACKAGE:?Set the variable UNSWAYED_PACKAGE to a wheel or a git URL.}"

      - name: Fetch the record of earlier pushes
        id: record
        uses: actions/cache/restore@v6
        with:
          path: ${{ runner.temp }}/unswayed
          key: unswayed-${{ env.PULL }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: unswayed-${{ env.PULL }}-

      - name: Review the change
        env:
          # Models of three makers, with commas between.
          UNSWAYED_MODEL: ${{ vars.UNSWAYED_MODEL }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GOOGLE_API_KEY: ${{ secrets.GOOGLE_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          UNSWAYED_HOME: ${{ runner.temp }}/unswayed
          # Through the environment, so that the shell never reads a title as a command.
          TITLE: ${{ github.event.pull_request.title }}
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          stop() {
            printf '<!-- unswayed -->\n%s\n' "$2" | tee -a "$GITHUB_STEP_SUMMARY" "$RUNNER_TEMP/comment.md"
            exit "$1"
          }
          # With no model named, the small embedded one would be downloaded and be the gate.
          if [[ "${UNSWAYED_MODEL:-}${UNSWAYED_URL:-}" != *[![:space:]]* ]]; then
            stop 1 "Set the variable UNSWAYED_MODEL, or give the step UNSWAYED_URL and UNSWAYED_KEY."
          fi
          if git diff --quiet "$BASE...$HEAD"; then
            stop 0 "There is no change to review."
          fi

          verdict=0
          result=$(unswayed review --git "$BASE...$HEAD" --title "$TITLE" \
            --ref "$GITHUB_REPOSITORY#$PULL" --advisory --json) || verdict=$?
          if [ -z "$result" ]; then
            stop 1 "This push was not reviewed. The job's log says why."
          fi

          id=$(python -I -c 'import json, sys; print(json.load(sys.stdin)["id"])' <<< "$result")
          # `show` exits with the verdict too.
          unswayed show "$id" --format github || true
          unswayed show "$id" --format comment > "$RUNNER_TEMP/comment.md" || true
          unswayed show "$id" --format md >> "$GITHUB_STEP_SUMMARY" || true
          exit "$verdict"

      - name: Keep the record for the next push
        if: ${{ always() && steps.record.outcome == 'success' }}
        uses: actions/cache/save@v6
        with:
          path: ${{ runner.temp }}/unswayed
          key: ${{ steps.record.outputs.cache-primary-key }}

      - name: Write or update the comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -s "$RUNNER_TEMP/comment.md" ] || exit 0
          issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"
          ours=$(gh api --paginate "$issues/$PULL/comments" --jq '.[]
            | select(.user.login == "github-actions[bot]")
            | select(.body | startswith("<!-- unswayed -->")) | .id')
          if [ -n "$ours" ]; then
            target=(--method PATCH "$issues/comments/${ours%%[!0-9]*}")
          else
            target=(--method POST "$issues/$PULL/comments")
          fi
          gh api --silent "${target[@]}" --field "body=@$RUNNER_TEMP/comment.md"
