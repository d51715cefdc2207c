import GraphQLSyntax

/// Follows a name to the one constant of the sources that it means.
package final class SwiftConstants: Sendable {
  struct Constant {
    let value: SwiftExpression
    let file: SwiftFile
  }

  /// A declaration at the top of a file or of a type.
  private struct Member {
    let declaration: SwiftOutline.Declaration
    let owner: Name?
    let file: SwiftFile
  }

  private let files: [SwiftFile]
  private let filesByHash = Once<[Int: [SwiftFile]]>()
  private let members = Locked<[Name: [Member]]>([:])
  private let values = Locked<[Location: SwiftExpression]>([:])
  /// How much more text may be put together, in all.
  let budget = Locked(Limits.fileBytes * 4)

  package init(_ files: [SwiftFile]) { self.files = files }

  /// Nil for a variable, a parameter, a member of some value, or a name that several constants may be meant by.
  func constant(_ path: [Name], at offset: Int, in file: SwiftFile) -> Constant? {
    let isRawValue = path.count > 1 && path.last?.isSpelled("rawValue") == true
    guard let member = member(path.dropLast(isRawValue ? 1 : 0), at: offset, in: file),
      member.declaration.isCase == isRawValue
    else { return nil }
    return constant(member.declaration, in: member.file)
  }

  private func member(_ path: ArraySlice<Name>, at offset: Int, in file: SwiftFile) -> Member? {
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
      if earlier > 0 { return Member(declaration: declarations[earlier - 1], owner: scope.type, file: file) }
    }
    let members = members(named: name, seenFrom: file)
    let owner = scopes.filter(\.holdsMembers).map(\.type).first { owner in members.contains { $0.owner == owner } }
    return owner.flatMap { owner in only(of: members.filter { $0.owner == owner }, near: file) }
  }

  /// Modules have no mark in a file, so of several the one that is nearest in the tree is taken.
  private func only(of members: [Member], near file: SwiftFile) -> Member? {
    let nearest = members.best { FilePath.nearness(of: $0.file.path, to: file.path) }
    return nearest.count == 1 ? nearest[0] : nil
  }

  private func constant(_ declaration: SwiftOutline.Declaration, in file: SwiftFile) -> Constant? {
    guard let start = declaration.value else { return nil }
    let tokens = file.syntax.tokens
    let key = tokens.location(of: start..<start + 1)
    if let known = values.withLock({ $0[key] }) { return Constant(value: known, file: file) }
    let end = tokens.endOfStatement(from: start)
    guard end > start else { return nil }
    let value = tokens.expression(in: start..<end)
    values.withLock { $0[key] = value }
    return Constant(value: value, file: file)
  }

  private func members(named name: Name, seenFrom file: SwiftFile) -> [Member] {
    let shared =
      members.withLock { $0[name] }
      ?? (filesByHash.get(index)[SwiftFile.hash(of: name.utf8)] ?? []).flatMap { Self.members(named: name, in: $0) }
    members.withLock { $0[name] = shared }
    return shared.filter { $0.file !== file && !$0.declaration.isPrivate } + Self.members(named: name, in: file)
  }

  private static func members(named name: Name, in file: SwiftFile) -> [Member] {
    let outline = file.syntax.outline
    return (outline.memberScopes[name] ?? []).flatMap { index in
      (outline.scopes[index].declarations[name] ?? []).map {
        Member(declaration: $0, owner: outline.scopes[index].type, file: file)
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
