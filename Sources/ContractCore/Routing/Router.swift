import ContractBase

/// Picks the contract that answers a request: the first that is active and matches.
///
/// Those of the chosen scenario come ahead of those with none, and a catch-all comes last.
package struct Router: Sendable {
  package private(set) var contracts: [Contract] = []
  package private(set) var filtered: [Contract] = []
  /// Those that declare objects.
  package private(set) var declarations: [Contract] = []
  private var lasting: [String?: Group] = [:]
  /// Those with `times`. They are apart, since a long sequence of them is mostly passed over.
  private var limited: [String?: Group] = [:]
  private var catchAlls: [Int] = []
  private var voodooPaths: [(position: Int, path: VoodooPath)] = []

  /// The contracts of one scenario, by position. The first few are simply tried; the rest are filed by a feature.
  private struct Group: Sendable {
    var unfiled: [Int] = []
    var filed: [Int: [Int]] = [:]
    var all: [Int] = []
    var usesSelections = false
  }

  package init(_ contracts: [Contract] = []) {
    for contract in contracts { add(contract) }
  }

  package mutating func add(_ contract: Contract) {
    if case .anything = contract.target {
      catchAlls.append(contracts.count)
    } else if contract.objects != nil {
      declarations.append(contract)
    } else if contract.conditions.times == nil {
      Self.file(contract, at: contracts.count, in: &lasting[contract.conditions.scenario, default: Group()])
    } else {
      Self.file(contract, at: contracts.count, in: &limited[contract.conditions.scenario, default: Group()])
    }
    if case .http(.voodoo(let path)) = contract.target { voodooPaths.append((contracts.count, path)) }
    if contract.conditions.filter != nil { filtered.append(contract) }
    contracts.append(contract)
  }

  /// The position of the contract that answers, among those for which `isAvailable` holds. Of those with `times`, it
  /// doesn't hold for any ahead of `sequenceStart`.
  package func route(_ call: Call, scenario: String?, sequenceStart: Int = 0, isAvailable: (Int) -> Bool) -> Int? {
    let passedOver = passedOver(by: call, scenario: scenario)
    func answers(_ position: Int) -> Bool {
      isAvailable(position) && contracts[position].matches(call) && !passedOver.contains(position)
    }
    func earliest(in scenario: String?) -> Int? {
      let once = first(in: limited[scenario], for: call, among: sequenceStart..<Int.max, where: answers)
      return first(in: lasting[scenario], for: call, among: 0..<(once ?? .max), where: answers) ?? once
    }
    return scenario.flatMap(earliest) ?? earliest(in: nil) ?? catchAlls.first(where: answers)
  }

  /// The contract ahead of the one at `position` that answers `call`, and that no `times` will ever use up.
  package func earlierContract(than position: Int, answering call: Call) -> Int? {
    guard position > 0 else { return nil }
    let scenario = contracts[position].conditions.scenario
    let passedOver = passedOver(by: call, scenario: scenario)
    return first(in: lasting[scenario], for: call, among: 0..<position) {
      contracts[$0].matches(call) && !passedOver.contains($0)
    }
  }

  /// Whether others keep `call` from ever reaching the contract at `position`.
  package func hides(_ position: Int, from call: Call) -> Bool {
    earlierContract(than: position, answering: call) != nil
      || passedOver(by: call, scenario: contracts[position].conditions.scenario).contains(position)
  }

  /// The contracts in Voodoo's dialect whose paths the request's way doesn't lead to.
  package func passedOver(by call: Call, scenario: String?) -> Set<Int> {
    guard !voodooPaths.isEmpty else { return [] }
    let active = voodooPaths.filter { contracts[$0.position].isActive(in: scenario) }
    return Set(active.map(\.position)).subtracting(VoodooPath.reached(by: call.request.url.segments, among: active))
  }

  private func first(in group: Group?, for call: Call, among range: Range<Int>, where answers: (Int) -> Bool) -> Int? {
    guard let group else { return nil }
    var best = range.upperBound
    func search(_ positions: [Int]) {
      for position in positions[positions.partitionPoint { $0 >= range.lowerBound }...] {
        guard position < best else { return }
        if answers(position) {
          best = position
          return
        }
      }
    }
    if group.filed.isEmpty {
      search(group.unfiled)
    } else if let features = Self.features(of: call, withSelections: group.usesSelections) {
      search(group.unfiled)
      for feature in features { if let positions = group.filed[feature] { search(positions) } }
    } else {
      search(group.all)
    }
    return best < range.upperBound ? best : nil
  }

  // MARK: Filing

  private static func file(_ contract: Contract, at position: Int, in group: inout Group) {
    group.all.append(position)
    guard group.all.count > 16 else { return group.unfiled.append(position) }
    var names: [Int] = []
    var features = contract.conditions.headers.map(Features.of)
    Features.add(variables: contract.variables, to: &features)
    switch contract.target {
    case .graphQL(.operations(let uses), _): names = uses.map { Features.of(operation: $0.name) }
    case .graphQL(let selector, _): names = selector.queries.compactMap(\.name).map(Features.of(operation:))
    case .http(.path(let segments, let query)):
      features += segmentFeatures(segments.map { HTTPSelector.isWildcard($0) ? nil : $0 })
      features += query.map(Features.of(queryItem:))
    case .http(.url(let url)): features += Self.features(of: url)
    case .http(.fileExtension), .http(.voodoo), .anything, .objects: break
    }
    let crowd = names.isEmpty ? Int.max : names.reduce(0) { $0 + (group.filed[$1]?.count ?? 0) }
    if crowd > 4, case .query(let selector, _) = contract.selector {
      _ = Features.add(selectionsOf: selector, values: [], to: &features)
      group.usesSelections = true
    }
    // Among equals, the last is the deepest, and so the least likely to be in other requests.
    let rarest = features.reversed().map { (feature: $0, crowd: group.filed[$0]?.count ?? 0) }.min {
      $0.crowd < $1.crowd
    }
    if let rarest, crowd > 4, rarest.crowd < crowd { return group.filed[rarest.feature, default: []].append(position) }
    // A persisted query has only one of the listed names, so the contract is filed under each.
    for name in names { group.filed[name, default: []].append(position) }
    if names.isEmpty { group.unfiled.append(position) }
  }

  /// A contract can hide another only if the other has all of its features.
  package static func features(of contract: Contract) -> [Int] {
    var features = contract.conditions.headers.map(Features.of)
    Features.add(variables: contract.variables, to: &features)
    switch contract.target {
    case .graphQL(.operations(let uses), _): features += uses.map { Features.of(operation: $0.name) }
    case .graphQL(let selector, _):
      features += selector.queries.compactMap(\.name).map(Features.of(operation:))
      for query in selector.queries { _ = Features.add(selectionsOf: query, values: [], to: &features) }
    case .http(.path(let segments, _)):
      features += segmentFeatures(segments.map { HTTPSelector.isWildcard($0) ? nil : $0 })
    case .http(.url(let url)): features += Self.features(of: url)
    case .http, .anything, .objects: break
    }
    return features + [Features.mix(contract.conditions.scenario.hashValue, contract.isForPlainHTTP.score)]
  }

  private static func segmentFeatures(_ segments: [String?]) -> [Int] {
    segments.enumerated().compactMap { index, segment in segment.map { Features.of(segment: $0, at: index) } }
  }

  private static func features(of url: RequestURL) -> [Int] {
    segmentFeatures(url.segments) + url.queryItems.map(Features.of(queryItem:))
  }

  /// Nil when the request has too many features to list.
  private static func features(of call: Call, withSelections: Bool) -> [Int]? {
    var features = call.request.headers.map(Features.of) + Self.features(of: call.request.url)
    guard let graphQL = call.graphQL else { return features }
    let names =
      (graphQL.document?.operations.compactMap(\.name) ?? graphQL.assumedNames ?? [])
      + [graphQL.operationName].compactMap { $0 }
    features += Set(names).map(Features.of(operation:))
    if graphQL.document == nil { Features.add(variables: graphQL.variables, to: &features) }
    for operation in graphQL.runnable {
      let values = graphQL.values(for: operation)
      Features.add(variables: values, to: &features)
      if withSelections, !Features.add(selectionsOf: operation, values: values, to: &features) { return nil }
    }
    return features
  }
}
