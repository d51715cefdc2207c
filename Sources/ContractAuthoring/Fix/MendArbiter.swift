import ContractBase
import ContractFiles
import GraphQLTypes

/// Decides which mends are safe. A file, an anchor or a substitution can be shared by several contracts, and a mend
/// for one mustn't break another.
struct MendArbiter {
  private struct Proposal: Hashable {
    let place: Place
    let signature: String
  }

  private var identities: [String: Files.Identity?] = [:]
  private var valueVisits: [Range<Int>: [Files.Identity: Int]] = [:]
  private var selectedKeys: Set<Place> = []
  private var objectTypes: [Place: [NamedType]] = [:]
  private var protected: Set<Place> = []

  /// The mends to make, each once and by file, and those that contracts disagree on.
  static func decide(_ notes: [BodyNotes], guessing: Bool) -> (accepted: [Files.Identity: [Mend]], disputed: [Mend]) {
    var arbiter = MendArbiter()
    var groups: [Proposal: [Mend]] = [:]
    var order: [Proposal] = []
    // A contract outside the run can second a mend, and can't propose one.
    for note in notes.filter(\.isChosen) + notes.filter({ !$0.isChosen }) {
      for mend in note.mends where guessing || !mend.isGuess {
        guard let place = arbiter.place(mend.location) else { continue }
        let proposal = Proposal(place: place, signature: mend.signature)
        if groups[proposal] == nil, note.isChosen { order.append(proposal) }
        groups[proposal, default: []].append(mend)
      }
    }
    arbiter.read(notes, in: Set(order.map(\.place.file)))
    var accepted: [Files.Identity: [Mend]] = [:]
    var disputed: [Mend] = []
    var renamed: Set<Place> = []
    for proposal in order {
      let place = proposal.place
      let mends = groups[proposal, default: []]
      var isSafe = arbiter.allows(mends, at: place)
      if case .rename = mends[0].action { isSafe = isSafe && renamed.insert(place).inserted }
      if isSafe { accepted[place.file, default: []].append(mends[0]) } else { disputed += mends }
    }
    return (accepted, disputed)
  }

  private mutating func place(_ location: Location) -> Place? {
    let resolved = location.resolved
    let path = resolved.source.path
    if identities[path] == nil { identities[path] = .some(Files.status(path)?.identity) }
    return identities[path]?.map { Place(file: $0, offset: resolved.span.start) }
  }

  private mutating func read(_ notes: [BodyNotes], in files: Set<Files.Identity>) {
    guard !files.isEmpty else { return }
    for note in notes {
      for location in note.protected { if let place = place(location) { protected.insert(place) } }
      for location in note.keys {
        if let place = place(location), files.contains(place.file) { selectedKeys.insert(place) }
      }
      for location in note.values {
        if let place = place(location), files.contains(place.file) {
          valueVisits[location.resolved.span.range, default: [:]][place.file, default: 0] += 1
        }
      }
      for (location, type) in note.objects {
        if let place = place(location), files.contains(place.file) { objectTypes[place, default: []].append(type) }
      }
    }
  }

  /// `mends` are all the proposals of one mend.
  private func allows(_ mends: [Mend], at place: Place) -> Bool {
    guard !protected.contains(place) else { return false }
    switch mends[0].action {
    case .removeComma: return true
    case .rename, .drop: return !selectedKeys.contains(place)
    case .replace: return mends.count >= valueVisits[mends[0].location.resolved.span.range]?[place.file] ?? 0
    case .add(let key, _, _):
      // To those who didn't ask for it, the key must at least be a field.
      let types = objectTypes[place] ?? []
      if key == .typename { return Set(types.map(\.name)).count <= 1 }
      return mends.count >= types.count || types.allSatisfy { $0[key] != nil }
    }
  }
}
