# What is sent is judged as a server would judge it, and leaves no credential behind.

case_a_request_with_an_unused_fragment_is_refused() {
  project; stub Book '{ fill: {} }'; post '{"query": "query Book { book(id: 1) { title } } fragment Spare on Book { id }"}'
  serving fails; says unused-fragment
}
case_a_string_with_an_unused_fragment_fails() {
  swift_app 'query Book { book(id: 1) { ...Row } } \(row)'; put Sources/Row.swift 'let row = "fragment Row on Book { id }"'; passes verify --strict
  put Sources/More.swift 'let shelf = "query Shelf { shelf { id } }" + row'; fails verify; says 'error: .*unused-fragment'
  put Sources/More.swift 'func shelf(_ fields: String) -> String { "query Shelf { shelf { ...\(fields) } }" + row }'; try verify; omits 'error: .*unused-fragment'
}
case_a_clients_own_directive_must_not_be_sent() {
  project 'query Book { book(id: 1) @connection(key: "a") { title } }'; stub Book '{ fill: {} }'; passes verify --strict
  post '{"query": "query Book { book(id: 1) @connection(key: \"a\") { title } }"}'; serving fails; says unknown-directive
  put .contracts.yml 'directives: [connection]'; serving passes
}
accounts() {
  put schema.graphql 'type Query { list(nextToken: String): Page } type Page { nextToken: String inputTokens: Int link: String }
type Mutation { changePassword(input: Change!): Boolean save(json: String): Boolean } input Change { old: String new: String passwordOld: String }'
  upstream <<'PY'
def answer(body, headers):
    if "list" not in body["query"]: return {"data": {"changePassword": True}}, []
    following = body["variables"]["token"] + "+"
    return {"data": {"list": {"nextToken": following, "inputTokens": 1234, "link": "http://127.0.0.1/?access_token=made-up-1&page=2"}}}, []
PY
}
case_a_recording_keeps_cursors_and_counts() {
  accounts
  for page in a b; do ask $page '{"query": "query P($token: String) { list(nextToken: $token) { nextToken inputTokens link } }", "variables": {"token": "'$page'"}}'; done
  serving passes --record "$backend"; serving passes; holds a '"a+"'; holds b '"b+"'; holds b 1234; holds b '*&page=2'
  ! grep -rq made-up contracts || short 'a token was saved'
}
case_a_recording_has_no_password_from_an_input_object() {
  accounts
  ask a '{"query": "mutation A($i: Change!) { changePassword(input: $i) }", "variables": {"i": {"old": "made-up-1", "new": "made-up-2", "passwordOld": "made-up-3"}}}'
  ask b '{"query": "mutation B($o: String) { changePassword(input: { old: $o, new: \"made-up-4\" }) }", "variables": {"o": "made-up-5"}}'
  serving passes --record "$backend" --allow-mutations; says 'whatever credential is in .o'; omits made-up
  ! grep -rq made-up contracts || short 'a password was saved'; serving passes
}
case_a_password_inside_a_string_or_beside_a_broken_query_is_withheld() {
  accounts; stub Other '{ fill: {} }'
  ask a '{"query": "mutation A($i: Change!) { changePassword(input: $i) }", "variables": {"i": "{\"password\":\"made-up-1\"}"}}'
  ask b '{"query": "mutation B($j: String) { save(json: $j) }", "variables": {"j": "{\"password\": \"made-up-2\"}"}}'
  ask c '{"query": "mutation C($p: String) { logIn(password: $p ", "variables": {"p": "made-up-3"}}'
  echo 'curl -sS "$CONTRACTS_URL/_admin/requests" "$CONTRACTS_URL/_admin/findings"' >>app.sh
  serving fails; says operationName; omits made-up; ! grep -q made-up reports/serve.xml || short 'the report has a password'
}
case_fix_leaves_a_feature_that_is_named_like_tests() {
  swift_app 'query Book { book(id: 1) { id } }'; put Sources/ABTests/OfflineTests.swift 'let offline = #"{"data": {"book": {"id": 1}}}"#'
  fails fix; holds Sources/ABTests/OfflineTests.swift '"id": 1}'
}
case_fix_leaves_text_that_code_looks_for_in_any_way() {
  swift_app 'query Book { book(id: 1) { genre pages } }'
  for code in 'text.replaceSubrange(text.range(of: "history")!, with: genre); _ = text.replacing(/"77"/, with: "3")' \
    'func fill(_ a: String) -> String { text.replacingOccurrences(of: a, with: b) }; fill("history"); fill("77")'; do
    put Tests/BookTests.swift 'var text = #"{"data": {"book": {"genre": "history", "pages": "77"}}}"#'$'\n'"$code"
    fails fix; holds Tests/BookTests.swift '"genre": "history", "pages": "77"'
  done
}
case_an_operation_is_saved_though_its_recorded_reply_is_wrong() {
  put schema.graphql "$schema"; put .contracts.yml 'fixtures: [a.har]'
  put a.har '{"log": {"entries": [{"request": {"method": "POST", "url": "http://127.0.0.1/graphql", "headers": [],
    "postData": {"mimeType": "application/json", "text": "{\"query\": \"query S { shelf { title } }\"}"}},
    "response": {"status": 200, "headers": [], "content": {"mimeType": "application/json", "text": "{\"data\": {\"shelf\": [{\"title\": null}]}}"}}}]}}'
  try init --write-contracts; says 'Wrote none for 1 exchange'; holds contracts/recorded/S-*.graphql 'shelf'
  rm -r contracts/recorded; swap a.har '{ title }' '{ title(password: hunter2) }'
  try init --write-contracts; ! grep -rq hunter2 contracts || short 'an invalid operation was saved'
}
case_a_post_that_was_cut_short_fails_wherever_its_path_says_graphql() {
  project; put .contracts.yml 'fixtures: [a.har]'
  put a.har '{"log": {"entries": [{"request": {"method": "POST", "url": "http://127.0.0.1/api-graphql", "headers": []},
    "response": {"status": 200, "headers": [], "content": {}}}]}}'
  fails verify; says unchecked-body
}
