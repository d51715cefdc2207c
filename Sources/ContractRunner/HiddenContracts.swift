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
    fileprivate let contracts: [(features: [Int], isLasting: Bool)]

    init(_ file: ContractFile) {
      path = file.path
      contracts = Self.routed(in: file).map {
        (Router.features(of: $0), $0.conditions.times == nil && !$0.conditions.isExact)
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
    var crowds: [Int: Int] = [:]
    for sketch in sketches {
      for contract in sketch.contracts { for each in contract.features { crowds[each, default: 0] += 1 } }
    }
    var earlier: [Int: [(path: String, features: [Int])]] = [:]
    var suspects: Set<String> = []
    for sketch in sketches {
      for (features, _) in sketch.contracts {
        guard
          let hider = features.lazy.flatMap({ earlier[$0] ?? [] }).first(where: {
            $0.features.allSatisfy(features.contains)
          })
        else { continue }
        suspects.formUnion([hider.path, sketch.path])
      }
      // One with a feature that no other has hides none.
      for (features, isLasting) in sketch.contracts where isLasting {
        guard let rarest = features.min(by: { crowds[$0] ?? 0 < crowds[$1] ?? 0 }), crowds[rarest] != 1 else {
          continue
        }
        earlier[rarest, default: []].append((sketch.path, features))
      }
    }
    return suspects
  }
}
