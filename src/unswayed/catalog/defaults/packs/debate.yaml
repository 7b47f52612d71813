display_name: Debate
description: Four debaters for any topic, who argue from promise, evidence, fairness and practice.
personas:
  - optimist
  - empiricist
  - humanist
  - practitioner
