extension FindingCode {
  /// What only the library and the server report, as they answer real requests.
  package static let traffic: [FindingCode] = [
    .unmatchedRequest, .invalidRequest, .missingRequest, .commandFailed, .handlerFailed, .scriptFailed,
    .undecodableReply, .unfinishedHandler, .unknownScenario, .unusedStub, .quotedJSON,
  ]

  package static let unmatchedRequest = FindingCode(
    "unmatched-request", .error, .answer, .inWords("The app sends `Book`, and no stub is for that operation."),
    "No stub matches a request, or a persisted query never brought its text.")
  package static let invalidRequest = FindingCode(
    "invalid-request", .error, .selector, .inWords("The app sends a mutation with GET."),
    "A server would [refuse the request for its form](requests.md#what-is-refused), or an admin request was "
      + "refused. This is a warning for a client that stalls, and for [a browser's request that the server "
      + "refuses](server.md#web-pages).")
  package static let missingRequest = FindingCode(
    "missing-request", .error, .answer, .inWords("`contracts serve -- true`"),
    "An expected request never came: `nextRequest` timed out, the closure of `explore` didn't send its operation, "
      + "or the command after `serve --` sent nothing. This is a warning for a server that has no command and got no "
      + "request.")
  package static let commandFailed = FindingCode(
    "command-failed", .error, .answer, .inWords("`contracts serve -- false`"),
    "The command after `serve --` failed.")
  package static let handlerFailed = FindingCode(
    "handler-failed", .error, .answer, .inWords("A handler decodes the request, and throws a `DecodingError`."),
    "A handler threw something other than a `URLError` or a `CancellationError`.")
  package static let scriptFailed = FindingCode(
    "script-failed", .error, .answer, .inWords("A request reaches a contract whose script is `throw 1`."),
    "A script threw, returned no reply or ran out of time.")
  package static let undecodableReply = FindingCode(
    "undecodable-reply", .error, .body, .inWords("`checkDecoding` is given a model whose `genre` isn't optional."),
    "A model or the app throws on a reply that the schema allows. This is a warning for [some "
      + "replies](decoding.md#the-replies).")
  package static let unfinishedHandler = FindingCode(
    "unfinished-handler", .warning, .answer, .inWords("A test calls `verify()` while a handler sleeps."),
    "A handler is still running, so its reply hasn't been checked.")
  package static let unknownScenario = FindingCode(
    "unknown-scenario", .error, .answer, .inWords("A test chooses `signedout`, and the contracts say `signed-out`."),
    "A scenario was chosen that no stub has.")
  package static let unusedStub = FindingCode(
    "unused-stub", .warning, .answer, .inWords("A test stubs `Book`, sends nothing, and calls `verify(strict: true)`."),
    "A stub has answered no request. Only `verify(strict: true)`, a strict trait and a strict `makeContractStub` "
      + "report this.")
  package static let quotedJSON = FindingCode(
    "quoted-json", .warning, .body, .inWords(##"`.json(#"{"data": {"book": null}}"#)`"##),
    "`.json` was given a string that holds JSON, so the JSON is sent in quotes. Use `.json(text:)`.")
}
