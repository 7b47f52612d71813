"""The councils and debates that stopped, for their author. Proposals have their own inbox."""
