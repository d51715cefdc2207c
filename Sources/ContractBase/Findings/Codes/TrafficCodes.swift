extension FindingCode {
  /// What only the library and the server report, as they answer real requests.
  package static let traffic: [FindingCode] = [
    .unmatchedRequest, .invalidRequest, .missingRequest, .commandFailed, .handlerFailed, .scriptFailed,
    .undecodableReply, .unfinishedHandler, .unknownScenario, .unusedStub, .quotedJSON,
  ]

  package static let unmatchedRequest = FindingCode(
    "unmatched-request", .error, .answer, .inWords("The app sends `Book`, and no stub is for that operation."),
    "No stub matches a request, or a persisted query never brought its text.",
    mend: "Add a stub for the request. The message says how the nearest stub differs.")
  package static let invalidRequest = FindingCode(
    "invalid-request", .error, .selector, .inWords("The app sends a mutation with GET."),
    "A server would [refuse the request for its form](requests.md#what-is-refused), or an admin request was "
      + "refused. This is a warning for a client that stalls, and for [a browser's request that the server "
      + "refuses](server.md#web-pages).",
    mend: "Change how the app sends the request, since a real server would refuse it too.")
  package static let missingRequest = FindingCode(
    "missing-request", .error, .answer, .inWords("`contracts serve -- true`"),
    "An expected request never came: `nextRequest` timed out, the closure of `explore` didn't send its operation, "
      + "or the command after `serve --` sent nothing. This is a warning for a server that has no command and got no "
      + "request.",
    mend: "Check that the app uses the stub's session or the server's URL.")
  package static let commandFailed = FindingCode(
    "command-failed", .error, .answer, .inWords("`contracts serve -- false`"),
    "The command after `serve --` failed.",
    mend: "Read the command's own output, which comes ahead of this finding.")
  package static let handlerFailed = FindingCode(
    "handler-failed", .error, .answer, .inWords("A handler decodes the request, and throws a `DecodingError`."),
    "A handler threw something other than a `URLError` or a `CancellationError`.",
    mend: "Mend the handler. To stub a lost connection, throw a `URLError`.")
  package static let scriptFailed = FindingCode(
    "script-failed", .error, .answer, .inWords("A request reaches a contract whose script is `throw 1`."),
    "A script threw, returned no reply or ran out of time.",
    mend: "Mend the script at the line that the message shows.")
  package static let undecodableReply = FindingCode(
    "undecodable-reply", .error, .body, .inWords("`checkDecoding` is given a model whose `genre` isn't optional."),
    "A model or the app throws on a reply that the schema allows. This is a warning for [some "
      + "replies](../decoding.md#the-replies).",
    mend: "Make the model take the reply that the message describes.")
  package static let unfinishedHandler = FindingCode(
    "unfinished-handler", .warning, .answer, .inWords("A test calls `verify()` while a handler sleeps."),
    "A handler is still running, so its reply hasn't been checked.",
    mend: "Await the request before you call `verify()`.")
  package static let unknownScenario = FindingCode(
    "unknown-scenario", .error, .answer, .inWords("A test chooses `signedout`, and the contracts say `signed-out`."),
    "A scenario was chosen that no stub has.",
    mend: "Correct the scenario's name, or give a stub that scenario.")
  package static let unusedStub = FindingCode(
    "unused-stub", .warning, .answer, .inWords("A test stubs `Book`, sends nothing, and calls `verify(strict: true)`."),
    "A stub has answered no request. Only `verify(strict: true)`, a strict trait and a strict `makeContractStub` "
      + "report this.",
    mend: "Delete the stub, or find out why the app didn't send its request.")
  package static let quotedJSON = FindingCode(
    "quoted-json", .warning, .body, .inWords(##"`.json(#"{"data": {"book": null}}"#)`"##),
    "`.json` was given a string that holds JSON, so the JSON is sent in quotes. Use `.json(text:)`.",
    mend: "Write `.json(text:)` in place of `.json`.")
}
