import ContractBase
import ContractCore
import ContractLoading

extension Verification {
  /// Every report is made from a verification, so this covers them all. Doing it to their bytes instead would spoil
  /// a report whose own keys or paths happen to be a header's value.
  package mutating func redact(with redactor: Redactor) {
    guard !redactor.isEmpty else { return }
    var redaction = Redaction(ofServers: redactor, ofOurs: redactor.ignoringShortValues)
    for index in cases.indices {
      cases[index].findings = cases[index].findings.reworded { redaction.apply(to: &$0) }
      cases[index].hidden = cases[index].hidden.reworded { redaction.apply(to: &$0) }
    }
    for index in changes.indices {
      changes[index].change.message = redaction.ofOurs.redact(changes[index].change.message)
      guard var finding = changes[index].finding else { continue }
      redaction.apply(to: &finding)
      changes[index].finding = finding
    }
    notes = notes.map(redaction.ofOurs.redact)
  }
}

private struct Redaction {
  let ofServers: Redactor
  let ofOurs: Redactor
  /// Each text that an excerpt may be cut from, with its masked copy.
  var masked: [Location: Source] = [:]

  mutating func apply(to finding: inout Finding) {
    let isQuoted = finding.quotesServer || finding.location.map { SchemaLoader.isURL($0.path) } == true
    let redactor = isQuoted ? ofServers : ofOurs
    finding.message = redactor.redact(finding.message)
    finding.location = finding.location.map { mask($0) }
    finding.notes = finding.notes.map { Finding.Note(redactor.redact($0.message), at: $0.location.map { mask($0) }) }
    for index in finding.effects.indices { apply(to: &finding.effects[index]) }
    // Baselines store the rest, which for a fault in the user's own files mustn't depend on a header.
    guard isQuoted else { return }
    finding.culprit = finding.culprit.map(redactor.redact)
    finding.detail = finding.detail.map(redactor.redact)
    finding.path = finding.path?.map {
      if case .key(let key) = $0 { .key(Name(redactor.redact(key.description))) } else { $0 }
    }
  }

  private mutating func mask(_ location: Location) -> Location {
    let place = location.resolved
    let source = place.source
    if masked[source.start] == nil {
      let bytes = (SchemaLoader.isURL(source.path) ? ofServers : ofOurs).mask(source.bytes)
      masked[source.start] = bytes == source.bytes ? source : Source(path: source.path, bytes: bytes)
    }
    return masked[source.start]?[place.span] ?? place
  }
}
