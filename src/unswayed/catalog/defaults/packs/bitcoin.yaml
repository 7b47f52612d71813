display_name: Bitcoin
description: Five roles that disagree about bitcoin over horizon, evidence, definition, values and premise.
personas:
  - treasury_maximalist
  - macro_trader
  - gold_advocate
  - payments_builder
  - tail_risk_sceptic
