import ContractBase
import Foundation
import GraphQLSyntax

/// The keys that a model asks for as it decodes. One that is optional and never there throws nothing, and is always nil.
struct AskedKeys {
  private var log = KeyLog()

  /// Decodes the model under watch. What it throws is found without this.
  private struct Watched<Model: Decodable>: Decodable {
    let log = KeyLog()

    init(from decoder: any Decoder) { _ = try? WatchedDecoder(base: decoder, log: log).decode(Model.self) }
  }

  mutating func record<Model: Decodable>(_ type: Model.Type, from data: Data, by decoder: JSONDecoder) {
    guard let watched = try? decoder.decode(Watched<Model>.self, from: data) else { return }
    log.found.formUnion(watched.log.found)
    log.missed.merge(watched.log.missed) { first, _ in first }
    log.hasRead = log.hasRead || watched.log.hasRead
  }

  func findings(of model: String, for operation: ResolvedOperation, at location: Location) -> [Finding] {
    let missed = log.missed.filter { !log.found.contains($0.key) }.map(\.value).sorted { $0.dotted < $1.dotted }
    guard log.hasRead else {
      let asked = missed.isEmpty ? "" : ": it asks for \(listed(missed.map(\.dotted), "and")); pass the model of `data`"
      let message = "\(model) reads nothing that \(operation.title) selects\(asked)"
      return [Finding(.modelUnselectedKey, message, at: location).with(missed.isEmpty ? .warning : .error)]
    }
    return missed.map { path in
      let message = "\(model) asks for \(path.dotted), which \(operation.title) doesn't select, so it is always nil"
      var finding = Finding(.modelUnselectedKey, message, at: location).with(.warning)
      finding.path = [.key(.data)] + path
      return finding
    }
  }
}
