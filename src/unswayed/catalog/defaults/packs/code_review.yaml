display_name: Code review
description: Three reviewers for a change to code. Each checks that it is correct, from another side.
personas:
  - logic_reviewer
  - integration_reviewer
  - safety_reviewer
