import ContractBase
import ContractFiles

/// Follows a name to the one constant of the sources that it means.
package final class SwiftConstants: Sendable {
  struct Constant {
    let name: Name
    let value: SwiftExpression
    let binding: Binding

    var file: SwiftFile { binding.file }
  }

  /// A declaration, and where it stands.
  struct Binding {
    struct ID: Hashable {
      let file: ObjectIdentifier
      let start: Int
    }

    let declaration: SwiftOutline.Declaration
    /// The type that it is a member of.
    let owner: Name?
    let file: SwiftFile
    /// Whether it is inside a function or a closure, where every use of it can be seen.
    var isLocal = false

    var id: ID { ID(file: ObjectIdentifier(file), start: declaration.start) }
  }

  private let files: [SwiftFile]
  private let filesByHash = Once<[Int: [SwiftFile]]>()
  private let members = Locked<[Name: [Binding]]>([:])
  private let values = Locked<[Location: SwiftExpression]>([:])
  private let formats = Once<SwiftFormats>()
  /// How much more text may be put together, in all.
  let budget = Locked(Limits.fileBytes * 4)

  package init(_ files: [SwiftFile]) { self.files = files }

  /// Nil for a variable, a parameter, a member of some value, or a name that several constants may be meant by.
  func constant(_ path: [Name], at offset: Int, in file: SwiftFile) -> Constant? {
    let isRawValue = path.count > 1 && path.last?.isSpelled("rawValue") == true
    let path = path.dropLast(isRawValue ? 1 : 0)
    guard let name = path.last, let binding = binding(path, at: offset, in: file),
      binding.declaration.isCase == isRawValue, let value = value(of: binding)
    else { return nil }
    return Constant(name: name, value: value, binding: binding)
  }

  /// Whether some code gives this literal to `String(format:)` by way of a name.
  func isFormat(_ literal: Location) -> Bool {
    literal.bytes.contains(UInt8(ascii: "%"))
      && formats.get { SwiftFormats(in: files, constants: self) }.contains(literal)
  }

  func binding(_ path: ArraySlice<Name>, at offset: Int, in file: SwiftFile) -> Binding? {
    guard let name = path.last else { return nil }
    let position = max(file.syntax.tokens.tokens.partitionPoint { $0.span.start > offset } - 1, 0)
    let scopes = file.syntax.outline.scopes(around: position)
    let qualifier = path.dropLast().last
    if let qualifier, !qualifier.isSpelled("self"), !qualifier.isSpelled("Self") {
      return only(of: members(named: name, seenFrom: file).filter { $0.owner == qualifier }, near: file)
    }
    for scope in scopes where qualifier == nil || scope.type != nil {
      let declarations = scope.declarations[name] ?? []
      let earlier = scope.holdsMembers ? declarations.count : declarations.partitionPoint { $0.start > position }
      // A type has several only under `#if`.
      if scope.holdsMembers, earlier > 1 { return nil }
      guard earlier > 0 else { continue }
      return Binding(
        declaration: declarations[earlier - 1], owner: scope.type, file: file, isLocal: !scope.holdsMembers)
    }
    let members = members(named: name, seenFrom: file)
    let owner = scopes.filter(\.holdsMembers).map(\.type).first { owner in members.contains { $0.owner == owner } }
    return owner.flatMap { owner in only(of: members.filter { $0.owner == owner }, near: file) }
  }

  /// Modules have no mark in a file, so of several the one that is nearest in the tree is taken.
  private func only(of members: [Binding], near file: SwiftFile) -> Binding? {
    let nearest = members.best { FilePath.nearness(of: $0.file.path, to: file.path) }
    return nearest.count == 1 ? nearest[0] : nil
  }

  private func value(of binding: Binding) -> SwiftExpression? {
    guard let start = binding.declaration.value else { return nil }
    let tokens = binding.file.syntax.tokens
    let key = tokens.location(of: start..<start + 1)
    if let known = values.withLock({ $0[key] }) { return known }
    let end = tokens.endOfStatement(from: start)
    guard end > start else { return nil }
    let value = tokens.expression(in: start..<end)
    values.withLock { $0[key] = value }
    return value
  }

  private func members(named name: Name, seenFrom file: SwiftFile) -> [Binding] {
    let shared =
      members.withLock { $0[name] }
      ?? (filesByHash.get(index)[SwiftFile.hash(of: name.utf8)] ?? []).flatMap { Self.members(named: name, in: $0) }
    members.withLock { $0[name] = shared }
    return shared.filter { $0.file !== file && !$0.declaration.isPrivate } + Self.members(named: name, in: file)
  }

  private static func members(named name: Name, in file: SwiftFile) -> [Binding] {
    let outline = file.syntax.outline
    return (outline.memberScopes[name] ?? []).flatMap { index in
      (outline.scopes[index].declarations[name] ?? []).map {
        Binding(declaration: $0, owner: outline.scopes[index].type, file: file)
      }
    }
  }

  private func index() -> [Int: [SwiftFile]] {
    var index: [Int: [SwiftFile]] = [:]
    for file in files {
      for hash in Set(file.constants) { index[hash, default: []].append(file) }
    }
    return index
  }
}
