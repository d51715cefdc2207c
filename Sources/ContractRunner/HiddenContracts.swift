import ContractBase
import ContractCore
import ContractEngine
import ContractLoading

/// Finds the contracts that one in an earlier file always answers for.
///
/// Each file is checked by itself and then freed, so only its features are kept. The few files in which those suggest
/// that one contract hides another are read again.
enum HiddenContracts {
  /// The features of one file's contracts.
  struct Sketch: Sendable {
    fileprivate let path: String
    fileprivate let contracts: [(features: [Int32], isLasting: Bool)]

    init(_ file: ContractFile) {
      path = file.path
      contracts = Self.routed(in: file).map {
        (
          Router.features(of: $0).map { Int32(truncatingIfNeeded: $0) },
          $0.conditions.times == nil && !$0.conditions.isExact
        )
      }
    }

    fileprivate static func routed(in file: ContractFile) -> [Contract] {
      file.entries.filter { $0.pairing == nil }.compactMap(\.contract).filter {
        $0.origin == .file && $0.objects == nil
      }
    }
  }

  /// Each is at the place of a hidden contract.
  static func warnings(among sketches: [Sketch], in workspace: Workspace) -> [Finding] {
    guard sketches.count > 1, case let suspects = suspects(among: sketches), !suspects.isEmpty else { return [] }
    let files = workspace.contracts.map(in: .project(workspace.project), withEveryContractFile: true) {
      suspects.contains($0.path) ? Sketch.routed(in: $0) : []
    }
    let router = Router(files.flatMap { $0 })
    return router.contracts.enumerated().compactMap { position, contract in
      guard let warning = router.unreachability(of: nil, at: position),
        warning.notes.first?.location?.path != contract.location.path
      else { return nil }
      let project = workspace.project
      let app = contract.soleName.flatMap { project.catalog.named($0).first?.operation }
      guard let operation = app ?? contract.selector?.queries.first else { return warning }
      let headers = contract.conditions.headers.credentials
      return ExchangeSecrets(of: operation, variables: contract.variables, headers: headers, reply: nil, in: project)
        .hiding(in: warning)
    }
  }

  private static func suspects(among sketches: [Sketch]) -> Set<String> {
    // Features that share a slot are counted together, which at worst gives a suspect too many.
    let total = sketches.reduce(0) { sum, sketch in sketch.contracts.reduce(sum) { $0 + $1.features.count } }
    var slots = [(crowd: UInt16, hasHider: Bool)](repeating: (0, false), count: total * 2 + 1)
    func slot(_ feature: Int32) -> Int { Int(UInt32(bitPattern: feature) % UInt32(total * 2 + 1)) }
    for sketch in sketches {
      for contract in sketch.contracts {
        for each in contract.features where slots[slot(each)].crowd < .max { slots[slot(each)].crowd += 1 }
      }
    }
    var earlier: [Int32: [(path: String, features: [Int32])]] = [:]
    var suspects: Set<String> = []
    for sketch in sketches {
      for (features, _) in sketch.contracts {
        let rivals = features.lazy.filter { slots[slot($0)].hasHider }.flatMap { earlier[$0] ?? [] }
        guard let hider = rivals.first(where: { $0.features.allSatisfy(features.contains) }) else { continue }
        suspects.formUnion([hider.path, sketch.path])
      }
      // One with a feature that no other has hides none.
      for (features, isLasting) in sketch.contracts where isLasting {
        guard let rarest = features.min(by: { slots[slot($0)].crowd < slots[slot($1)].crowd }),
          slots[slot(rarest)].crowd > 1
        else { continue }
        slots[slot(rarest)].hasHider = true
        earlier[rarest, default: []].append((sketch.path, features))
      }
    }
    return suspects
  }
}
