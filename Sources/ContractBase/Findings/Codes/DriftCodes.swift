extension FindingCode {
  /// What an older schema or a live server shows.
  package static let drift: [FindingCode] = [
    .breakingChange, .dangerousChange, .staleLock, .providerFailed, .providerErrors, .providerUnused,
  ]

  package static let breakingChange = FindingCode(
    "breaking-change", .error, .drift, .editAfterLock("title: String!", to: "title: String"),
    "The schema has [changed](drift.md#what-a-change-touches) in a way that breaks this case.",
    mend:
      "Change the app so that it works with the new schema, and then run `contracts lock`. A [release](releases.md) "
      + "that is out can't be changed: have the server keep what it needs, or retire it by deleting its lock.")
  package static let dangerousChange = FindingCode(
    "dangerous-change", .warning, .drift, .editAfterLock("NOVEL", to: "NOVEL, EPIC"),
    "The schema has changed in a way that may surprise this case.",
    mend: "Check that the app handles the change, and then run `contracts lock`.")
  package static let staleLock = FindingCode(
    "stale-lock", .warning, .drift, .editAfterLock("{ title genre }", to: "{ title genre } count"),
    "The case uses a part of the schema that the lock lacks. This is an error [once the schema has "
      + "changed](drift.md#a-stale-lock).",
    mend:
      "Run `contracts lock`, and commit the lock. If the schema has changed, first check that the app fits the parts "
      + "that the message names, since the new lock accepts them as they are.")
  package static let providerFailed = FindingCode(
    "provider-failed", .error, .liveReply, .inWords("The server behind `--provider` answers 500."),
    "The live server gave no data, or gave it with a status other than 2xx, so that a client would discard it.",
    mend: "Check the server's URL and the `--header` that authorizes you, and then the contract's variables.")
  package static let providerErrors = FindingCode(
    "provider-errors", .warning, .liveReply, .inWords("The server behind `--provider` sends both `data` and `errors`."),
    "The live server gave errors beside its data. Under `serve --record`, this is an error for a reply that has "
      + "no data to record.",
    mend: "Read the server's errors. Often the contract's variables name something that the server doesn't have.")
  package static let providerUnused = FindingCode(
    "provider-unused", .error, .liveReply,
    .inWords("`--provider` is given a server, and every contract is a REST stub."),
    "No contract could be sent to `--provider`.",
    mend: "Give a contract a whole query, or name one of the app's operations in it.")
}
