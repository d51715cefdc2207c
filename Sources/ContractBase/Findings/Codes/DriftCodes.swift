extension FindingCode {
  /// What an older schema or a live server shows.
  package static let drift: [FindingCode] = [
    .breakingChange, .dangerousChange, .staleLock, .providerFailed, .providerErrors, .providerUnused,
  ]

  package static let breakingChange = FindingCode(
    "breaking-change", .error, .drift, .editAfterLock("title: String!", to: "title: String"),
    "The schema has [changed](drift.md#what-a-change-touches) in a way that breaks this case.")
  package static let dangerousChange = FindingCode(
    "dangerous-change", .warning, .drift, .editAfterLock("NOVEL", to: "NOVEL, EPIC"),
    "The schema has changed in a way that may surprise this case.")
  package static let staleLock = FindingCode(
    "stale-lock", .warning, .drift, .editAfterLock("{ title genre }", to: "{ title genre } count"),
    "The case uses a part of the schema that the lock lacks. This is an error [once the schema has "
      + "changed](drift.md#a-stale-lock).")
  package static let providerFailed = FindingCode(
    "provider-failed", .error, .liveReply, .inWords("The server behind `--provider` answers 500."),
    "The live server gave no data, or gave it with a status other than 2xx, so that a client would discard it.")
  package static let providerErrors = FindingCode(
    "provider-errors", .warning, .liveReply, .inWords("The server behind `--provider` sends both `data` and `errors`."),
    "The live server gave errors beside its data. Under `serve --record`, this is an error for a reply that has "
      + "no data to record.")
  package static let providerUnused = FindingCode(
    "provider-unused", .error, .liveReply,
    .inWords("`--provider` is given a server, and every contract is a REST stub."),
    "No contract could be sent to `--provider`.")
}
