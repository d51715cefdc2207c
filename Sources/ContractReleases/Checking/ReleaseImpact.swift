import ContractBase
import GraphQLTypes
import SchemaChanges

/// One change to a schema, and all that it does to some releases.
package struct ReleaseImpact: Sendable {
  /// At the worst that it is for any release, as the newest such release meets it.
  package private(set) var change: SchemaChange
  /// Its place in the schema that is checked.
  package let place: Location
  /// What the models say of it.
  package private(set) var reason: String?
  /// The names of all the releases that were checked, in order.
  private let names: [ReleaseName]
  /// For each severity, the positions of the releases that meet the change so, each with its operations that do.
  private var reached: [SchemaChange.Severity: [Int: Set<String>]] = [:]
  private var newest = -1

  init(_ change: SchemaChange, in schema: Schema, among names: [ReleaseName]) {
    self.change = change
    place = change.place(in: schema)
    self.names = names
  }

  /// `operation` is nil for a lock that doesn't say which it is.
  mutating func add(_ effect: SchemaStep.Effect, operation: String?, releases: [Int]) {
    let severity = effect.change.severity
    for release in releases {
      reached[severity, default: [:]][release, default: []].formUnion(operation.map { [$0] } ?? [])
    }
    let last = releases.last ?? 0
    guard severity == change.severity ? last > newest : severity == .breaking else { return }
    (change, newest, reason) = (effect.change, last, effect.reason)
  }

  /// The releases that meet it at its worst, by their positions, each with its operations that do.
  package var hits: [Int: Set<String>] { reached[change.severity] ?? [:] }
  /// Those for which a breaking change is only a dangerous one.
  package var milderHits: [Int: Set<String>] {
    change.severity == .breaking ? (reached[.dangerous] ?? [:]).filter { hits[$0.key] == nil } : [:]
  }

  package var releases: [ReleaseName] { hits.keys.sorted().map { names[$0] } }
  package var newestReleases: [ReleaseName] { names.newest(at: hits.keys) }
  package var operations: [String] { Set(hits.values.joined()).sorted() }

  /// "Book.pages was removed; breaks 3.1.0 to 3.1.3, in EditReminder"
  package var message: String {
    func reach(_ verb: String, _ hits: [Int: Set<String>]) -> String {
      guard !hits.isEmpty else { return "" }
      let operations = Set(hits.values.joined()).sorted()
      return "; \(verb) \(names.runs(at: hits.keys))" + (operations.isEmpty ? "" : ", in \(listed(operations, "and"))")
    }
    let verb = change.severity == .breaking ? "breaks" : change.severity == .dangerous ? "may surprise" : "used by"
    return change.message + reach(verb, hits) + reach("may surprise", milderHits)
  }

  package var finding: Finding {
    var finding = Finding(change.findingCode, message, at: place, about: change.subject)
    // An excuse for some releases still holds when the oldest retire, and doesn't hold for a newer one.
    finding.detail = ([change.kind.rawValue, change.outcome] + newestReleases.map(\.description)).filter { !$0.isEmpty }
      .joined(separator: " ")
    return reason.map { finding.noting("in \(names[newest]), \($0)", at: nil) } ?? finding
  }
}
