extension FindingCode {
  /// What is wrong with a contract, other than its body.
  package static let contracts: [FindingCode] = [
    .unknownOperation, .unmatchedSelector, .unreachableContract, .unknownVariable, .invalidVariable,
    .unsupportedFeature, .dialectClash, .replayFailed,
  ]

  package static let unknownOperation = FindingCode(
    "unknown-operation", .error, .selector, .contract("{ graphQL: { operations: Shelf }, response: { status: 500 } }"),
    "The app's operations were found, and none has the name that the contract gives.",
    mend: "Correct the name, or add the operation's folder to `operations` or `sources`.")
  package static let unmatchedSelector = FindingCode(
    "unmatched-selector", .warning, .selector,
    .contract("{ graphQL: { query: '{ count }' }, response: { status: 500 } }"),
    "A query selector matches none of the app's operations. A selector that is a whole operation with a new name "
      + "isn't reported.",
    mend: "Make the selector a part of the operation that the app sends, or delete the contract.")
  package static let unreachableContract = FindingCode(
    "unreachable-contract", .warning, .answer,
    .contract("[&same { graphQL: { operations: Book }, response: { status: 500 } }, *same]"),
    "A contract never answers, since an earlier one always answers first. The earlier one may be in another "
      + "file, or be an endpoint. An endpoint that overrides a project's contract on purpose doesn't cause this.",
    mend: "Tell the two apart with `variables` or a `scenario`, or give the first one `times`.")
  package static let unknownVariable = FindingCode(
    "unknown-variable", .error, .selector,
    .contract("{ graphQL: { operations: Book, variables: { page: 1 } }, response: { status: 500 } }"),
    "A variable is given that the operation doesn't declare. If the app sent the variable, this is a warning, "
      + "since a server ignores it. A misspelt name in `absent:` is a warning too.",
    mend: "Correct the variable's name, or take it out.")
  package static let invalidVariable = FindingCode(
    "invalid-variable", .error, .selector,
    .contract("{ graphQL: { operations: Book, variables: { id: true } }, response: { status: 500 } }"),
    "A variable's value doesn't coerce to its type. That includes a null for a variable that is used where null "
      + "can't stand, as in the argument `first: Int! = 10`.",
    mend: "Give the variable a value of its declared type.")
  package static let unsupportedFeature = FindingCode(
    "unsupported-feature", .error, .answer, remedy: .waiver,
    .contract("{ graphQL: { operations: Book }, javascript: 'throw 1' }"),
    "A contract wasn't checked. Its [script](scripts.md#scripts) couldn't run or failed in `verify`, or its "
      + "template needs values from the cache to become JSON. On Linux, the library also reports this when it "
      + "refuses a download or a WebSocket task.",
    mend: "Mend the script, or give the contract a fixed `response`.")
  package static let dialectClash = FindingCode(
    "dialect-clash", .warning, .answer,
    .contract("{ http: { api: 'get /a' }, response: { status: 404 }, javascript: 'throw 1' }"),
    "[Voodoo](../voodoo.md) would read this part of the contract another way.",
    mend: "Rewrite that part as the message says, or set `dialect: voodoo`.")
  package static let replayFailed = FindingCode(
    "replay-failed", .error, .answer,
    .contract(
      "graphQL: { operations: Book, headers: { Content-Type: application/graphql } }\nresponse: { status: 500 }"),
    "`verify` sent the contract's own request to the stub, and didn't get the contract's reply back.",
    mend: "Take out the header or the condition that keeps the contract from matching its own request.")
}
