extension FindingCode {
  /// What is wrong with a reply's body.
  package static let bodies: [FindingCode] = [
    .missingField, .unknownField, .unselectedField, .wrongType, .nullValue, .unknownEnumValue, .wrongTypename,
    .placeholderTypename, .malformedResponse, .noEnvelope, .invalidJSON, .trailingComma, .duplicateKey, .uncheckedBody,
    .unpairedReply, .unknownPlaceholder,
  ]

  package static let missingField = FindingCode(
    "missing-field", .error, .body, remedy: .fix, .reply(#"{"data": {"book": {"title": "Emma"}}}"#),
    "The reply lacks a key that the operation selects. Apollo iOS throws on that, even if the field is "
      + "nullable. A key under `@include` or `@skip` is required if other keys show that its condition held. A "
      + "deferred key may be absent only if the reply has `hasNext: true`.",
    mend: "Add the key to the body.")
  package static let unknownField = FindingCode(
    "unknown-field", .error, .body, remedy: .fix, .reply(#"{"data": {"book": null, "shelf": 1}}"#),
    "The reply has a key that the operation doesn't select, and that is no field of the type.",
    mend: "Take the key out of the body, or correct its spelling.")
  package static let unselectedField = FindingCode(
    "unselected-field", .warning, .body, .reply(#"{"data": {"book": null, "count": 1}}"#),
    "The reply has a field that the operation doesn't select, or a `fill` has no selected field at all. The "
      + "field's value is still checked against the schema. It is an error if no request could select all the "
      + "reply's conditional keys.",
    mend: "Take the key out of the body, or select the field in the operation.")
  package static let wrongType = FindingCode(
    "wrong-type", .error, .body, remedy: .fix, .reply(#"{"data": {"book": {"title": 1, "genre": null}}}"#),
    "A value doesn't fit its field's type.",
    mend: "Give the field a value of the type that the message names.")
  package static let nullValue = FindingCode(
    "null-value", .error, .body, remedy: .fix, .reply(#"{"data": {"book": {"title": null, "genre": null}}}"#),
    "A value is null where its type doesn't allow that. Under `@semanticNonNull`, a null needs an error. That "
      + "error's path must start with the null's path, or the error must have no path.",
    mend: "Give the field a value. To stub a failure, make the nearest nullable parent null, and add an error.")
  package static let unknownEnumValue = FindingCode(
    "unknown-enum-value", .error, .body, remedy: .fix,
    .reply(#"{"data": {"book": {"title": "Emma", "genre": "EPIC"}}}"#),
    "A value isn't one of those that its enum lists.",
    mend: "Use one of the enum's values.")
  package static let wrongTypename = FindingCode(
    "wrong-typename", .error, .body, remedy: .fixIfError, .reply(#"{"data": {"__typename": "Book", "book": null}}"#),
    "`__typename` names a type that the object can't have. It is a warning if the object has no `__typename` "
      + "and no type implements its interface.",
    mend: "Name one of the types that the message lists.")
  package static let placeholderTypename = FindingCode(
    "placeholder-typename", .warning, .body, remedy: .fix, .reply(#"{"data": {"__typename": "", "book": null}}"#),
    "`__typename` is no GraphQL name at all, in a place where only one type is possible.",
    mend: "Write the type's real name.")
  package static let malformedResponse = FindingCode(
    "malformed-response", .error, .body, .reply(#"{"data": null}"#),
    "[The envelope](findings.md#envelopes) around the data is wrong, or [the parts of a "
      + "stream](streams.md#bodies-that-are-framed-by-hand) are. This is a warning for what real servers send though "
      + "they shouldn't.",
    mend: "Give the body `data`, `errors` or both, in the form that the message describes.")
  package static let noEnvelope = FindingCode(
    "no-envelope", .warning, .body, .reply(#"{"book": null}"#),
    "A 2xx body has neither `data` nor `errors`, so its keys are checked as data. This is an error if the "
      + "configuration sets `client`.",
    mend: #"Wrap the body in `{"data": ...}`."#)
  package static let invalidJSON = FindingCode(
    "invalid-json", .error, .body, .reply(#"{"data": {"book":"#),
    "A body that is declared as JSON isn't JSON, or a 2xx reply starts as JSON and breaks off.",
    mend: "Correct the JSON at the place that the message shows.")
  package static let trailingComma = FindingCode(
    "trailing-comma", .warning, .body, remedy: .fix, .reply(#"{"data": {"book": null,}}"#),
    "A comma follows the last item of a JSON object or list.",
    mend: "Take the comma out.")
  package static let duplicateKey = FindingCode(
    "duplicate-key", .warning, .body, .reply(#"{"data": {"book": null, "book": null}}"#),
    "An object has the same key twice. This is an error if the two values differ.",
    mend: "Keep one of the two.")
  package static let uncheckedBody = FindingCode(
    "unchecked-body", .error, .body, remedy: .waiver,
    .contract("{ graphQL: { operations: Book }, response: { status: 200 } }"),
    "A 2xx reply wasn't checked. Usually it has no body, or a body that is neither JSON nor [a "
      + "stream](streams.md). `verify` also can't check a reply whose data all comes from the request, or whose "
      + "operation can't be read. It also gives up on [too many conditions](limits.md#what-is-cut-short). The "
      + "library and the server can't check a persisted query whose text is unknown. They also report this when "
      + "GraphQL comes and your configuration leads to no schema.",
    mend: "Give the reply a JSON body, or give it the status of a failure.")
  package static let unpairedReply = FindingCode(
    "unpaired-reply", .error, .body, remedy: .waiver,
    .file("shelf.json", #"{"data": {"shelf": 1}}"#, arguments: "--fixtures shelf.json"),
    "A reply from `sources` or `fixtures` wasn't checked. Its keys aren't in the schema, or it isn't JSON, or "
      + "it only partly looks like a reply. It is a warning if the reply was checked, but [no "
      + "operation](fixtures.md#pairing) selects most of it.",
    mend: "Add the operation that the reply answers, or name that operation in a contract or a comment.")
  package static let unknownPlaceholder = FindingCode(
    "unknown-placeholder", .error, .body, remedy: .waiver,
    .reply(#"{"data": {"book": {"title": "{{name}}", "genre": null}}}"#),
    "A [placeholder](contracts.md#bodies) has no value, so it is sent as it was typed.",
    mend: "Correct the placeholder's name, or give it a value.")
}
