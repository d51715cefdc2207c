import ContractBase
import ContractCore

/// The other operations that an operation's text matches as a selector, since they select all that it does.
struct Overlap: Sendable {
  /// Those that no selector can tell from it, so that one contract must answer them all.
  private(set) var twins: [AppOperation] = []
  /// Those whose own contracts must be routed first.
  private var narrower: [AppOperation] = []
  /// Higher than that of each of those.
  private var rank = 0

  init(of entry: AppOperation, with matched: [AppOperation]) {
    for other in matched where other !== entry {
      let takesAll = entry.operation.matchesEveryRequest(for: other.operation)
      if takesAll, other.operation.matchesEveryRequest(for: entry.operation) {
        twins.append(other)
      } else {
        narrower.append(other)
        rank += takesAll ? 2 : 1
      }
    }
  }

  var isEmpty: Bool { twins.isEmpty && narrower.isEmpty }

  /// A folder's files are routed in the order of their names.
  var filePrefix: String {
    let digits = String(rank)
    return rank == 0 ? "" : "zz-" + String(repeating: "0", count: max(0, 3 - digits.count)) + digits + "-"
  }

  var comment: String {
    guard !narrower.isEmpty else { return "" }
    return "# This selector also matches \(counted(narrower.count, "other operation")). "
      + "This file is named to sort after their contracts.\n"
  }
}
