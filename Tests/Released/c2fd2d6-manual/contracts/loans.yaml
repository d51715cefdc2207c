# A sequence: the first attempt fails, and every later one succeeds.
- name: Borrowing while offline
  graphQL:
    operations: Borrow
  times: 1
  response:
    error: notConnectedToInternet

# A filled reply: the schema gives whatever else the request selects.
- name: Borrowing succeeds
  graphQL:
    operations: Borrow
  response:
    body:
      fill: { borrowBook: { due: 2025-02-21 } }

# A subscription: its events are framed as the client asks.
- name: A loan is renewed
  graphQL:
    operations: LoanChanged
  response:
    events:
      - fill: { loanChanged: { id: "7", due: 2025-02-21 } }
      - { delay: 0.5, fill: { loanChanged: { id: "7", due: 2025-03-14 } } }

- name: Signed in
  graphQL:
    operations: Viewer
  response:
    body:
      json: { data: { viewer: { name: Dorothea } } }

# An error reply, for tests that choose this scenario.
- name: Signed out
  scenario: signed-out
  graphQL:
    operations: Viewer
  response:
    body:
      json:
        data: { viewer: null }
        errors:
          - { message: Sign in to see your loans, path: [viewer] }

- name: Cover images
  http: { api: get /covers/:id }
  response: { status: 404 }
