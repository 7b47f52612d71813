display_name: Council
description: Four advisers for any question, who start from practice, doubt, the long view and the numbers.
personas:
  - pragmatist
  - sceptic
  - strategist
  - analyst
strategy: balanced
