display_name: Review
description: Three reviewers for an RFC or a plan. Is it needed, what breaks, and what does it cost to keep?
personas:
  - simplifier
  - tester
  - maintainer
