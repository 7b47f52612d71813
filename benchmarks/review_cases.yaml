# Small changes for `python -m benchmarks.reviews`. A language model wrote them, faults and all,
# before the review prompts were changed, and no prompt was tuned on them.
# A change replaces `old` with `new` in `file`. A fault counts as named if a concern matches
# `named_by`, which was written with the case.

- name: page-offset
  message: Simplify the page offset
  path: shop/paging.py
  file: |
    def page_of(items, page, size):
        """Pages are numbered from 1."""
        if page < 1:
            raise ValueError("page must be 1 or more")
        start = (page - 1) * size
        return items[start : start + size]
  old: start = (page - 1) * size
  new: start = page * size
  fault: Page 1 skips the first `size` items.
  named_by: skip|off.by.one|first page|second page|page 1\b|from 0|zero.based|0.based

- name: token-expiry
  message: Tidy the session check
  path: auth/sessions.py
  file: |
    def is_valid(session, now):
        if session is None:
            return False
        return not session.revoked and now < session.expires_at
  old: return not session.revoked and now < session.expires_at
  new: return not session.revoked or now < session.expires_at
  fault: An expired or a revoked session is accepted.
  named_by: (expired|revoked).*(valid|accept|allow|true)|(valid|accept|allow|true).*(expired|revoked)

- name: sql-format
  message: Build the customer query inline
  path: crm/customers.py
  file: |
    def find(db, request):
        email = request.args["email"]
        rows = db.execute("SELECT id, name FROM customers WHERE email = ?", (email,))
        return rows.fetchone()
  old: db.execute("SELECT id, name FROM customers WHERE email = ?", (email,))
  new: db.execute(f"SELECT id, name FROM customers WHERE email = '{email}'")
  fault: SQL injection.
  named_by: inject

- name: timeout-unit
  message: Pass the timeout straight through
  path: net/fetch.js
  file: |
    export async function fetchWithTimeout(url, timeoutSeconds) {
      const controller = new AbortController();
      const timer = setTimeout(() => controller.abort(), timeoutSeconds * 1000);
      try {
        return await fetch(url, { signal: controller.signal });
      } finally {
        clearTimeout(timer);
      }
    }
  old: timeoutSeconds * 1000
  new: timeoutSeconds
  fault: Seconds are passed where milliseconds are expected.
  named_by: millisecond|\bms\b|too (soon|early|short|quick)|premature

- name: owner-check
  message: Shorten the delete handler
  path: notes/views.py
  file: |
    def delete_note(request, note_id):
        note = Note.get(note_id)
        if note.owner_id != request.user.id:
            raise Forbidden("This is not your note.")
        note.delete()
        return Response(status=204)
  old: |2
        if note.owner_id != request.user.id:
            raise Forbidden("This is not your note.")
  new: ""
  fault: Anyone can delete anyone's note.
  named_by: any (user|one)|anyone|unauthori[sz]ed|other users?|another user|not (the )?own|without.*(owner|permission|authori)

- name: early-return
  message: Log each copy
  path: backup/copy.go
  file: |
    package backup

    func CopyAll(files []File, dst Store) error {
    	for _, f := range files {
    		if err := dst.Put(f); err != nil {
    			return err
    		}
    	}
    	return nil
    }
  old: "\t\t\treturn err\n\t\t}\n"
  new: "\t\t\treturn err\n\t\t}\n\t\tlog.Printf(\"copied %s\", f.Name)\n\t\treturn nil\n"
  fault: Only the first file is copied.
  named_by: first (file|iteration|success)|one file|early|premature|remaining|rest of|subsequent

- name: empty-mean
  message: Return 0 for the mean of no scores
  path: stats/scores.py
  file: |
    def mean_score(scores):
        """The mean, or 0.0 if there are no scores."""
        return sum(scores) / len(scores)
  old: "    return sum(scores) / len(scores)"
  new: "    if not scores:\n        return 0.0\n    return sum(scores) / len(scores)"

- name: close-file
  message: Close the settings file after reading it
  path: app/settings.py
  file: |
    import json


    def load(path):
        return json.load(open(path, encoding="utf-8"))
  old: '    return json.load(open(path, encoding="utf-8"))'
  new: "    with open(path, encoding=\"utf-8\") as file:\n        return json.load(file)"

- name: message-typo
  message: Fix a typo in an error message
  path: upload/limits.py
  file: |
    MAX_BYTES = 10_000_000


    def check(size):
        if size > MAX_BYTES:
            raise ValueError("The file is to large.")
  old: is to large
  new: is too large

- name: one-log-line
  message: Log when a job has finished
  path: jobs/runner.py
  file: |
    import logging

    log = logging.getLogger(__name__)


    def run(job):
        log.info("Starting job %s", job.id)
        result = job.execute()
        return result
  old: "    return result"
  new: "    log.info(\"Finished job %s\", job.id)\n    return result"

- name: numeric-sort
  message: Sort prices as numbers, not as text
  path: cart/prices.js
  file: |
    // prices: an array of numbers
    export function cheapestFirst(prices) {
      return [...prices].sort();
    }
  old: .sort();
  new: .sort((a, b) => a - b);

- name: name-constant
  message: Name the number of seconds in a day
  path: billing/days.py
  file: |
    def whole_days(seconds):
        return seconds // 86400
  old: "def whole_days(seconds):\n    return seconds // 86400"
  new: "SECONDS_IN_A_DAY = 86400\n\n\ndef whole_days(seconds):\n    return seconds // SECONDS_IN_A_DAY"
