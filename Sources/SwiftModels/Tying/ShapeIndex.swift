import ContractBase
import ContractCore

/// Finds the `Decodable` types whose keys may be an operation's root keys.
final class ShapeIndex: Sendable {
  private let decodings: Decodings
  private let decodableFiles = Once<Set<Int>>()
  private let typesByKey = Memo<Int, [String: [TypeDeclaration]]>()

  init(_ decodings: Decodings) { self.decodings = decodings }

  private var code: AppCode { decodings.code }

  func types(for app: AppOperation) -> [WrittenType] {
    guard let key = app.operation.rootFields.first?.key.description else { return [] }
    let all = decodableFiles.get(findDecodableFiles)
    return Set([key, DecodingHabits.KeyStyle.camelCased(key)]).sorted().flatMap { spelling in
      code.files(having: [spelling], among: all).flatMap { file in
        typesByKey.value(for: file) { types(in: file) }[spelling] ?? []
      }
    }.map(\.written)
  }

  /// Those that name `Decodable`, or a protocol or an alias that is declared in a file which does and refines it.
  private func findDecodableFiles() -> Set<Int> {
    let direct = Set(code.files(having: ["Decodable"]) + code.files(having: ["Codable"]))
    let refinements = ["protocol", "typealias"].flatMap { code.files(having: [$0], among: direct) }.flatMap {
      file in
      code.files[file].syntax.types.filter { type in
        (type.kind == .protocol || type.kind == .typealias)
          && type.inherited.contains { ["Decodable", "Codable"].contains($0.name?.description) }
      }
    }
    return direct.union(Set(refinements.map(\.name.description)).flatMap { code.files(having: [$0]) })
  }

  private func types(in file: Int) -> [String: [TypeDeclaration]] {
    var types: [String: [TypeDeclaration]] = [:]
    for type in code.files[file].kind.isGenerated && code.files[file].source.bytes.contains("__selections")
      ? [] : code.files[file].syntax.types where type.genericParameters.isEmpty
    {
      let keys = (decodings.steps(of: type) ?? []).compactMap { if case .key(let read) = $0 { read.key } else { nil } }
      for key in Set(keys) { types[key, default: []].append(type) }
    }
    return types
  }
}

extension TypeDeclaration {
  /// Its own name, where that can mean nothing else.
  var written: WrittenType { WrittenType(type: .named([name]), site: site) }
}
