# What real clients send.

# socket_app makes app.sh run the Python on standard input, with connect(protocol), send(message) and until(type).
# What arrives goes to the file `heard`, and a close as "close CODE".
socket_app() {
  { cat <<'PY'
import json, os, socket, struct, urllib.parse
url = urllib.parse.urlparse(os.environ["CONTRACTS_URL"]); heard = open("heard", "w", buffering=1)
def connect(protocol, path="/graphql"):
    global wire, stream
    wire = socket.create_connection((url.hostname, url.port), 2); stream = wire.makefile("rb")
    wire.sendall(f"GET {path} HTTP/1.1\r\nHost: {url.netloc}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                 f"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Protocol: {protocol}\r\n\r\n".encode())
    while stream.readline().strip(): pass
def send(message):
    text = json.dumps(message).encode(); size = len(text)
    wire.sendall(b"\x81" + (bytes([128 + size]) if size < 126 else b"\xfe" + struct.pack(">H", size)) + bytes(4) + text)
def until(*types):
    try:
        while True:
            kind, size = stream.read(2)
            body = stream.read(struct.unpack(">H", stream.read(2))[0] if size == 126 else size)
            if kind & 15 == 8: return print("close", int.from_bytes(body[:2], "big"), file=heard)
            if kind & 15 != 1: continue
            print(json.dumps(json.loads(body)), file=heard)
            if json.loads(body)["type"] in types: return
    except (OSError, ValueError): pass
PY
  cat; } >app.py; put app.sh 'python3 app.py'
}
live() { project "$1"; echo 'type Subscription { bookAdded(genre: Genre): Book! }' >>schema.graphql; }
uploads() {
  project "$1"; put page.txt 'some bytes'
  echo 'scalar Upload input Scan { note: String file: Upload! } type Mutation { cover(file: Upload!): ID scan(input: Scan!): ID }' >>schema.graphql
}

case_a_hash_that_is_not_the_texts_fails_the_run() {
  project; stub Book '{ fill: {} }'
  local text='query Book { book(id: 1) { title pages } }' right wrong
  right=$(printf '%s' "$text" | sha256sum | cut -c1-64); wrong=$(printf '%s\n' "$text" | sha256sum | cut -c1-64)
  ask out '{"operationName": "Book", "query": "'"$text"'", "extensions": {"persistedQuery": {"version": 1, "sha256Hash": "'"$right"'"}}}'
  serving passes --strict; swap out.request "$right" "$wrong"
  serving fails; says '[Hh]ash'
}
case_a_file_that_is_mapped_to_no_variable_fails_the_run() {
  uploads 'mutation Scan($input: Scan!) { scan(input: $input) }'; stub Scan '{ fill: {} }'
  put operations '{"query": "mutation Scan($input: Scan!) { scan(input: $input) }", "variables": {"input": {"file": null}}}'
  put map '{"0": ["variables.input.file"]}'
  put app.sh 'curl -sS -m 5 "$CONTRACTS_URL/graphql" -F "operations=<operations" -F "map=<map" -F 0=@page.txt'
  serving passes --strict
  swap operations '{"input": {"file": null}}' '{"input": {"file": "page"}, "file": null}'; put map '{"0": ["variables.file"]}'
  serving fails; says 'variables\.file|\$file'
}
case_a_map_path_without_variables_is_named() {
  uploads 'mutation Cover($file: Upload!) { cover(file: $file) }'; stub Cover '{ fill: {} }'
  put operations '{"query": "mutation Cover($file: Upload!) { cover(file: $file) }", "variables": {"file": null}}'; put map '{"0": ["file"]}'
  put app.sh 'curl -sS -m 5 "$CONTRACTS_URL/graphql" -F "operations=<operations" -F "map=<map" -F 0=@page.txt'
  serving fails; says '\bmap\b'
}
case_an_upload_with_its_query_in_a_form_field_is_answered() {
  uploads 'mutation Cover($file: Upload!) { cover(file: $file) }'; stub Cover '{ json: { data: { cover: "c7" } } }'
  put variables '{"file": "front"}'
  put app.sh 'curl -sS -m 5 "$CONTRACTS_URL/graphql" -F "query=<contracts/app.graphql" -F "variables=<variables" -F front=@page.txt -o out'
  serving passes; holds out c7
}
case_an_appsync_start_is_acknowledged_and_answered() {
  live 'subscription Added { bookAdded { title } }'
  put contracts/stubs.yaml '{ graphQL: { operations: Added }, response: { events: [{ fill: { bookAdded: { title: Emma } } }] } }'
  socket_app <<'PY'
connect("graphql-ws", "/graphql/realtime?header=e30=&payload=e30="); send({"type": "connection_init"}); until("connection_ack")
request = json.dumps({"query": "subscription Added { bookAdded { title } }", "variables": {}})
send({"type": "start", "id": "a", "payload": {"data": request, "extensions": {"authorization": {"x-api-key": "made-up"}}}}); until("data", "error")
PY
  serving try; holds heard connection_ack; holds heard start_ack; holds heard Emma; holds heard connectionTimeoutMs
}
case_a_gzipped_request_is_read() {
  project; stub Book '{ fill: { book: { title: Emma } } }'
  ask out '{"query": "query Book { book(id: 1) { title pages } }"}' "-H 'Content-Encoding: gzip'"
  gzip <out.request >packed; mv packed out.request
  serving passes; holds out Emma
}
case_a_pasted_gzip_header_is_honoured_dropped_or_reported() {
  project; put contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { headers: { Content-Encoding: gzip }, body: { fill: { book: { title: Emma } } } } }'
  try verify --strict; [ "$status" = 0 ] || { says 'Content-Encoding'; return; }
  ask out '{"query": "query Book { book(id: 1) { title pages } }"}' --compressed; touch out
  serving try; holds out Emma
}
case_a_reply_sets_two_cookies() {
  project; put contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { headers: { Set-Cookie: ["visit=v1", "guard=g1"] }, body: { fill: {} } } }'
  ask out '{"query": "query Book { book(id: 1) { title pages } }"}' '-D headers'
  serving passes; [ "$(grep -ci '^set-cookie:' headers)" = 2 ] || short "not two Set-Cookie lines"
}
case_a_subscription_ends_with_a_close_code() {
  live 'subscription Added { bookAdded { title } }'
  put contracts/stubs.yaml '{ graphQL: { operations: Added }, response: { events: [{ fill: {} }], then: { close: 4401 } } }'
  socket_app <<'PY'
connect("graphql-transport-ws"); send({"type": "connection_init"}); until("connection_ack")
send({"type": "subscribe", "id": "1", "payload": {"query": "subscription Added { bookAdded { title } }"}}); until("complete")
PY
  serving passes; holds heard 'close 4401'
}
case_a_refusal_over_server_sent_events_is_an_event() {
  live 'subscription Added { bookAdded { title } }'
  ask out '{"query": "subscription Added { bookAdded { isbn } }"}' "-H 'Accept: text/event-stream'"
  serving fails --generate; holds out 'event: next'
}
case_the_newer_form_of_defer_goes_to_the_client_that_asks() {
  project 'query Book { book(id: 1) { title ... @defer { pages } } }'; stub Book '{ fill: {} }'
  ask out '{"query": "query Book { book(id: 1) { title ... @defer { pages } } }"}' "-H 'Accept: multipart/mixed;incrementalSpec=v0.2, application/json'"
  serving passes; holds out '"pending"'; holds out '"completed"'
}
case_an_invalid_request_is_logged_as_that() {
  project; stub Book '{ fill: {} }'; ask out '{"query": "query Book { book(id: 1) { titel } }"}'
  serving fails; says 'POST /graphql Book: invalid request'; omits 'no stub'
}
case_a_rule_lets_a_hash_of_another_kind_through() {
  project; stub Book '{ fill: { book: { title: Emma } } }'; put .contracts.yml 'rules: { invalid-request: warning }'
  local extensions='"extensions": {"persistedQuery": {"version": 1, "sha256Hash": "md5"}}'
  ask first '{"query": "query Book { book(id: 1) { title } }", '"$extensions}"; ask second "{$extensions}"
  serving passes; holds first Emma; holds second Emma
}
case_a_request_with_only_an_id_is_found_in_the_manifest_or_says_why_not() {
  project; stub Book '{ fill: { book: { title: Emma } } }'; ask out '{"documentId": "b1"}'
  serving fails; says 'only the id "b1"; list the manifest'
  rm contracts/app.graphql; put manifest.json '{"b1": "query Book { book(id: 1) { title } }"}'; put .contracts.yml 'operations: [manifest.json]'
  echo 'curl -sS -m 5 "$CONTRACTS_URL/graphql?documentId=b1" -o got' >>app.sh
  serving passes --strict; holds out Emma; holds got Emma
  ask stale '{"documentId": "b0", "operationName": "Book"}'; serving fails; says 'no manifest has .*"b0"'
}
case_a_null_at_a_failed_field_needs_the_app_to_ask_for_it() {
  project; stub Book '{ json: { data: { book: { title: null, pages: 1 } }, errors: [{ message: lost, path: [book, title] }] } }'
  fails verify; says 'onError: NULL'
  put .contracts.yml 'onError: NULL'; passes verify --strict
  ask out '{"query": "query Book { book(id: 1) { title pages } }", "onError": "NULL"}'; serving passes --strict
  ask out2 '{"query": "query Book { book(id: 1) { title pages } }"}'; serving fails; says null-value
  swap contracts/stubs.yaml '[book, title]' '[book, pages]'; fails verify; says 'title is null'
}
case_fragment_arguments_are_checked_in_files_and_in_swift() {
  project 'query Book($id: ID!) { ...Found(key: $id, full: true) }'; stub Book '{ json: { data: { book: { title: Emma, pages: 1 } } } }'
  put contracts/parts.graphql 'fragment Found($key: ID!, $full: Boolean! = false) on Query { book(id: $key) { title pages @include(if: $full) } }'
  passes verify --strict; passes lock; passes verify --strict
  swap contracts/stubs.yaml ', pages: 1' ''; fails verify; says 'pages is missing'
  swap contracts/app.graphql ', full: true' ''; passes verify
  swap contracts/app.graphql 'key: $id' 'key: $id, full: 3'; fails verify; says 'app.graphql:1:.*invalid-value'
  rm -r contracts; put .contracts.yml 'sources: [Sources]'
  put Sources/API.swift 'let part = "fragment Found($key: ID!) on Query { book(id: $key) { titel } }"
let query = "query Book { ...Found(key: 1) } \(part)"'
  fails verify; says 'did you mean title'
}
case_arguments_that_double_at_each_spread_are_refused_at_once() {
  project 'query Book { ...F0(a: 1) }'; echo 'scalar Any extend type Query { any(a: Any): Int }' >>schema.graphql
  for n in $(seq 0 59); do echo "fragment F$n(\$a: Any) on Query { ...F$((n + 1))(a: [\$a, \$a]) }"; done >>contracts/app.graphql
  echo 'fragment F60($a: Any) on Query { any(a: $a) }' >>contracts/app.graphql
  fails verify; says limit-exceeded
}
case_a_credential_in_a_fragments_argument_is_withheld() {
  project; echo 'extend type Query { session(password: String): ID }' >>schema.graphql
  ask out '{"query": "query In($v: String) { ...A(x: $v) ...B(y: \"second-s3cret\") } fragment A($x: String) on Query { ...B2(z: $x) } fragment B($y: String) on Query { b: session(password: $y) } fragment B2($z: String) on Query { session(password: $z) }", "variables": {"v": "first-s3cret"}}'
  echo 'curl -sS -m 5 "$CONTRACTS_URL/_admin/requests" "$CONTRACTS_URL/_admin/requests/1"' >>app.sh
  serving fails; says 'session'; omits s3cret
}
case_a_body_that_is_saved_packed_is_checked_and_served() {
  project; mkdir -p contracts; echo '{"data": {"book": {"title": "Emma", "pages": "few"}}}' | gzip >contracts/book.json.gz
  put contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { headers: { Content-Encoding: gzip }, body: { file: book.json.gz } } }'
  fails verify; says wrong-type
  echo '{"data": {"book": {"title": "Emma", "pages": 1}}}' | gzip >contracts/book.json.gz; passes verify --strict
  ask out '{"query": "query Book { book(id: 1) { title pages } }"}' --compressed; serving passes; holds out Emma
}
case_a_coding_that_cannot_be_made_is_left_out() {
  project; put contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { headers: { content-encoding: br }, body: { fill: { book: { title: Emma } } } } }'
  ask out '{"query": "query Book { book(id: 1) { title pages } }"}' '--compressed -D headers'
  serving passes; holds out Emma; ! grep -qi encoding headers || short "the header was sent"
}
case_parts_that_are_written_by_hand_go_only_to_a_client_of_their_form() {
  local query='query Book { book(id: 1) { title ... @defer { pages } } }'; project "$query"
  put contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { events: [
    json: { data: { book: { title: Emma } }, pending: [{ id: a, path: [book] }], hasNext: true },
    json: { incremental: [{ id: a, data: { pages: 1 } }], completed: [id: a], hasNext: false } ] } }'
  passes verify --strict
  ask out "{\"query\": \"$query\"}" "-i -H 'Accept: multipart/mixed;deferSpec=20220824, multipart/mixed;incrementalSpec=v0.2'"
  serving passes; holds out 'incrementalSpec=v0.2'
  ask old "{\"query\": \"$query\"}" "-i -H 'Accept: multipart/mixed;deferSpec=20220824, */*'"
  serving fails; holds old 'HTTP/1.1 406'; says 'write the whole body'
  swap contracts/stubs.yaml 'completed: [id: a], ' ''; fails verify; says 'waits for it for ever'
}
case_a_close_code_must_be_one_that_a_server_can_send() {
  live 'subscription Added { bookAdded { title } }'
  put contracts/stubs.yaml '{ graphQL: { operations: Added }, response: { events: [], then: { close: 4403, reason: Forbidden } } }'
  passes verify --strict; swap contracts/stubs.yaml 4403 1006; fails verify; says '3000 to 4999'
}
case_an_upload_in_json_fails_unless_its_scalar_has_a_format() {
  uploads 'mutation Cover($file: Upload!) { cover(file: $file) }'; stub Cover '{ fill: {} }'
  ask out '{"query": "mutation Cover($file: Upload!) { cover(file: $file) }", "variables": {"file": "file:///a.jpg"}}'
  serving fails; says 'no multipart form'
  put .contracts.yml 'scalars: { Upload: string }'; serving passes --strict
}
case_a_form_that_only_some_servers_take_is_a_warning_and_an_open_one_an_error() {
  uploads 'mutation Cover($file: Upload!) { cover(file: $file) }'; stub Cover '{ fill: {} }'
  put operations '{"query": "mutation Cover($file: Upload!) { cover(file: $file) }"}'; put map '{"0": ["variables.file"]}'
  put app.sh 'curl -sS -m 5 "$CONTRACTS_URL/graphql" -F "0=<page.txt" -F "operations=<operations" -F "map=<map"'
  serving passes; says 'start with operations'; says 'has no filename'
  printf -- '--b\r\nContent-Disposition: form-data; name="operations"\r\n\r\n%s\r\n--b\r\n' "$(<operations)" >form
  put app.sh 'curl -sS -m 5 "$CONTRACTS_URL/graphql" -H "Content-Type: multipart/form-data; boundary=b" --data-binary @form'
  serving fails; says 'must end with CR LF and then --b--'
}
case_a_mutation_that_is_only_a_hash_is_refused_over_get() {
  uploads 'mutation Cover { cover(file: "a") }'; stub Cover '{ fill: {} }'; put extensions '{"persistedQuery": {"version": 1, "sha256Hash": "a"}}'
  put app.sh 'curl -sS -m 5 -G "$CONTRACTS_URL/graphql" -d operationName=Cover --data-urlencode extensions@extensions'
  serving fails; says "can't be sent with GET"
}
case_requests_that_no_server_runs_fail_the_run() {
  project; stub Book '{ fill: {} }'; local query='"query": "query Book { book(id: 1) { title } }"'
  refused() { rm -f app.sh; ask out "$1" "${3:-}"; serving fails; says "$2"; omits 'no request came'; }
  refused '{"operationName": "Book", "id": null}' 'no hash or id'
  refused '{"operationName": "Book", "extensions": {"persistedQuery": {"version": 2, "sha256Hash": "a"}}}' 'version 1'
  refused "{$query, \"extensions\": {\"persistedQuery\": {\"version\": 1, \"sha256hash\": \"a\"}}}" 'its sha256Hash'
  refused "{$query}" 'only gzip and deflate' "-H 'Content-Encoding: br'"
  refused "{$query}" "isn't packed" "-H 'Content-Encoding: gzip'"
  refused "{$query}" 'send it with POST' '-X GET'
  rm contracts/app.graphql; put manifest.json '{"b1": "query Book { book(id: 1) { title } }"}'; put .contracts.yml 'operations: [manifest.json]'
  refused '{"operationName": "Book", "extensions": {"persistedQuery": {"version": 1, "sha256Hash": "b0"}}}' PersistedQueryNotFound
}
case_appsync_takes_only_subscriptions_in_its_own_form() {
  live 'query Book { book(id: 1) { title } }'; stub Book '{ fill: {} }'
  for payload in '{"data": json.dumps(request)}' request; do
    socket_app <<PY
connect("graphql-ws", "/graphql?header=e30="); send({"type": "connection_init"}); until("connection_ack")
request = {"query": "query Book { book(id: 1) { title } }"}
send({"type": "start", "id": "a", "payload": $payload}); until("data", "error")
PY
    serving fails; says 'AppSync (runs only|needs)'
  done
}
case_apollo_ios_has_no_fragment_arguments() {
  project 'query Book { ...Found(key: 1) } fragment Found($key: ID!) on Query { book(id: $key) { title } }'
  passes verify; put .contracts.yml 'client: apollo-ios'; fails verify; says "Apollo iOS can't read"
}
case_an_apps_request_that_is_refused_for_its_host_fails_the_run() {
  project; ask a '{"query": "{ shelf { id } }"}'; ask b '{"query": "{ nope }"}' "-H 'Host: api.test'"
  serving fails --generate; says 'the host api.test'
}
