# Model-written and model-labelled. Each point is one concern in two wordings, and no two points
# are the same. A proposal is given in place, or is a file of the benchmark's data folder.
- proposal: |
    Move the billing database from MySQL to PostgreSQL

    We will migrate the billing database to PostgreSQL over one weekend in March. A script copies
    the invoices and customers, and then the billing service switches to the new database. The
    migration gives us transactional schema changes and better JSON queries. We will run PostgreSQL
    on a managed instance, and retire the MySQL servers a week later.
  points:
    - - There is no rollback plan if the migration fails halfway.
      - The proposal does not say how we would revert to MySQL when the cutover goes wrong.
    - - Nobody on the team has operated PostgreSQL in production.
      - Our engineers lack experience running PostgreSQL, so they will need training.
    - - A managed instance will cost much more than the servers we own.
      - The proposal gives no estimate of the monthly cost of managed hosting.
    - - Customers cannot pay while billing is down for the weekend.
      - A weekend of downtime blocks customer payments.
    - - Nothing verifies that the copied invoices match the originals.
      - The copy script could silently corrupt or drop invoice rows, and there is no validation step.
    - - Existing queries rely on MySQL-specific syntax and will break.
      - SQL dialect differences mean that many queries must be rewritten.
    - - March is the close of the fiscal quarter, the worst time for finance.
      - The schedule collides with quarter-end accounting.
    - - Card data would move to a third party without a PCI review.
      - Storing payment details with an outside vendor raises compliance questions.
- proposal: |
    Cache API responses in Redis

    The product API is slow under load. We propose to cache every GET response in Redis for ten
    minutes, keyed by URL. A single Redis node will sit beside the API servers. We expect the cache
    to cut database load by half and to bring the median response under 50 ms.
  points:
    - - Users will see stale prices for up to ten minutes after an update.
      - There is no invalidation on writes, so the cache serves outdated data.
    - - Keying by URL alone can leak one user's private response to another.
      - The cache key ignores the logged-in user, which exposes personal data across accounts.
    - - A single Redis node is a single point of failure.
      - With no replica or failover, a Redis crash takes the API down.
    - - The claim of halving database load has no measurement behind it.
      - No benchmark supports the expected performance gain.
    - - Caching every response could exhaust memory, as no eviction policy is given.
      - Memory use is unbounded without a size limit.
    - - When popular entries expire together, a stampede of requests will hit the database.
      - Simultaneous expiry causes a thundering herd on the database.
    - - The proposal lacks monitoring of hit rates.
      - There are no metrics or alerts to tell whether the cache is working.
    - - The slow queries should be fixed with indexes first.
      - A cache hides the root cause, which is probably missing indexes.
- proposal: |
    A four-day week for the support team

    From June the support team works four days a week at full pay. Half of the team takes Monday
    off and half takes Friday. We expect less burnout and easier hiring. After six months the
    managers decide whether the four-day week stays.
  points:
    - - Customers will wait longer for answers on Mondays and Fridays.
      - With half the staff away two days a week, response times will rise.
    - - Other departments will resent a benefit that only support gets.
      - It is unfair to the teams that still work five days.
    - - The trial has no success criteria.
      - The proposal does not define which metrics decide whether the trial succeeded.
    - - The same workload in fewer days may increase stress.
      - Squeezing five days of tickets into four could make burnout worse.
    - - We would have to hire more people, and there is no budget for it.
      - Extra headcount to fill the gap will raise payroll costs.
    - - Taking the perk away after six months would hurt morale.
      - It will be very hard to reverse once employees are used to it.
    - - Employment contracts and holiday accrual need a legal review.
      - Nobody has checked how this affects contracts under labour law.
- proposal: |
    Let an assistant answer refund requests

    A language model will read each refund request and approve refunds under 200 dollars without a
    person. It sees the customer's order history and the message. We will launch to all customers
    next month, using a hosted model. This should save 30 hours of agent time a week.
  points:
    - - Fraudsters will file many small claims just under the limit.
      - The 200 dollar threshold invites abuse through repeated fraudulent claims.
    - - A customer could write instructions in the message that trick the model.
      - The assistant is open to prompt injection from the request text.
    - - Sending order history to a hosted model may violate privacy law.
      - Personal data goes to an outside provider, which is a GDPR risk.
    - - Launching to everyone at once is reckless; start with a pilot.
      - There should be a gradual rollout to a small share of customers first.
    - - A customer who is wrongly refused has no way to appeal to a human.
      - The proposal offers no escalation path to a person for disputed decisions.
    - - Decisions are not logged, so finance cannot audit them.
      - There is no audit trail of why each refund was approved.
    - - The model's accuracy has never been tested on past requests.
      - We have no evaluation of its error rate against historical cases.
- file: peps/pep-0614.rst
  points:
    - - Allowing any expression as a decorator invites unreadable code.
      - Developers may write complex, obscure decorator expressions that hurt readability.
    - - Linters, formatters and IDEs must all update their parsers for the new decorator grammar.
      - Third-party tools that parse Python will break until they support the relaxed syntax.
    - - The motivation rests on one PyQt example, which is thin evidence of demand.
      - A single use case with PyQt buttons does not show that many users need this.
    - - The walrus operator inside a decorator has surprising scoping and side effects.
      - Permitting named expressions lets a decorator assign variables, which is confusing.
    - - Code that uses the new decorator syntax will not run on older Python versions.
      - Libraries that adopt it lose compatibility with earlier releases of Python.
    - - The PEP gives no guidance on how to teach the change to beginners.
      - The How To Teach This section is too thin for newcomers learning decorators.
    - - Typos that were syntax errors will now fail only at run time.
      - Mistakes in a decorator that the compiler used to catch become runtime errors.
- file: peps/pep-0616.rst
  points:
    - - Two more methods bloat the already large str API.
      - Adding removeprefix and removesuffix grows the string interface for a trivial convenience.
    - - The methods silently return the original string when the prefix is absent, which hides bugs.
      - No error is raised if the affix is missing, so callers cannot tell that nothing was removed.
    - - Unlike startswith, removeprefix does not accept a tuple, which is inconsistent.
      - Users will expect to pass a tuple of prefixes, as they can with startswith and endswith.
    - - People will keep confusing lstrip and rstrip with the new methods.
      - The confusion with lstrip remains, since the old methods are not deprecated.
    - - Subclasses of str that already define these names could conflict.
      - Existing user classes with a removeprefix method of their own may clash.
    - - The PEP has no benchmark against plain slicing.
      - Performance compared with slicing is claimed but not measured.
    - - PyPy and other implementations must add the methods too.
      - It creates work for alternative Python interpreters.
