import ContractBase
import GraphQLSyntax

/// The part of a schema that an app uses, which stands in for the whole as the older side of a comparison.
///
/// It also holds what is needed only to notice additions and changed defaults. Each `LockMarker` lets more of the
/// app's uses be read back from the lock alone.
package struct SchemaLock: Sendable {
  /// What a lock's first line says that it is. The raw values are stored.
  package enum Format: Int, CaseIterable, Sendable {
    case uses = 1
    case release

    package var firstLine: String { SchemaLock.header + String(rawValue) }
  }

  package static let header = "# contracts schema.lock, format "
  package static let digestLine = "# Digest of the whole schema: "
  package static let operationsLine =
    "# The app's operations, so that `contracts diff` can name those that a change breaks:\n"

  package let schema: Schema
  /// That of the whole schema that it was cut from. A lock may have none.
  package let digest: String?
  /// The uses that the lock was made from, as far as they decide whether a change breaks the app.
  package private(set) var uses: Set<Use>
  /// The uses that the lock says the app doesn't make.
  private var ruledOut: Set<Use> = []

  /// A lock may declare no query root: an app can use only mutations.
  package init(_ document: Document) throws {
    let built = SchemaBuilder.build([document])
    if let fault = built.fatalFaults.first(where: { $0.code != .missingQueryRoot }) { throw fault }
    schema = built.schema
    digest = Self.text(after: Self.digestLine, in: Array(document.source.bytes.prefix(4096)))
    uses = Set(schema.definition.roots.map { Use.root($0.kind) })
    uses.reserveCapacity(schema.types.reduce(0) { $0 + $1.members.count } * 3)
    for type in schema.types where !type.isBuiltIn { read(type) }
    for directive in schema.directives
    where !BuiltIns.isDirective(directive.name) && !LockMarker.includes(directive.name)
      && directive.name != .semanticNonNull
    {
      read(directive)
    }
  }

  /// Nil if the text is no lock. It throws for a format that this version doesn't know.
  package static func format(of source: Source) throws -> Format? {
    // A licence may have been put above the header.
    guard let start = Array(source.bytes.prefix(4096)).offset(of: Array(header.utf8)) else { return nil }
    let number = source.bytes.dropFirst(start + header.utf8.count).prefix { !$0.isWhitespace }.text
    guard let format = Int(number).flatMap(Format.init) else {
      let known = listed(Format.allCases.map(\.rawValue), "and")
      let message =
        "this lock has format \(number.shortened()), but this version of contracts reads formats \(known); upgrade it"
      throw Finding(.unsupportedVersion, message, at: source.start)
    }
    return format
  }

  /// The texts of the operations that a lock lists. They are comments, since to look for drift doesn't need them.
  package static func operations(in source: Source) -> [[UInt8]] {
    guard let start = source.bytes.offset(of: Array(operationsLine.utf8.dropLast())) else { return [] }
    return source.bytes[start...].split(whereSeparator: \.isLineBreak).dropFirst().map { Array($0.dropFirst()) }
  }

  /// The configuration that a stored lock says it was written for. Today its name says that.
  package static func owner(of head: [UInt8]) -> String? { text(after: "# For the configuration ", in: head) }

  private static func text(after label: String, in head: [UInt8]) -> String? {
    head.offset(of: Array(label.utf8)).map {
      head.dropFirst($0 + label.utf8.count).prefix { !$0.isLineBreak }.text.trimmed
    }
  }

  /// Whether a change to this part of the schema would be noticed, both here and by the server's team.
  package func protects(_ use: Use) -> Bool {
    switch use {
    case .root, .directiveLocation, .directiveRepeated, .narrowed: uses.contains(use)
    case .member(let coordinate): uses.contains(use) || coordinate.type.map(BuiltIns.isType) == true
    case .named(let name), .sentFreely(let name): uses.contains(use) || BuiltIns.isType(name)
    case .omitted, .null, .sentAsSeveral: !ruledOut.contains(use)
    case .received, .sent, .unknownArguments, .merged: true
    }
  }

  /// Whether it lacks a mark that `lock` would write for this use now. That makes no lock stale: `verify` sees a
  /// conflict without the mark, and a schema may gain `@semanticNonNull` at any time.
  package func lacksMark(for use: Use, in current: Schema) -> Bool {
    switch use {
    case .merged(let first, let second): return !uses.contains(use) && !uses.contains(.merged(second, first))
    case .member(let coordinate):
      guard coordinate.argument == nil, let name = coordinate.member,
        let owner = coordinate.type.flatMap({ current[$0] }),
        let field = owner[name], case let levels = owner.semanticLevels(of: field), !levels.isEmpty,
        let locked = schema[owner.name], let lockedField = locked[name]
      else { return false }
      return !levels.isSubset(of: locked.semanticLevels(of: lockedField))
    default: return false
    }
  }

  // MARK: Reading

  private mutating func read(_ type: NamedType) {
    let name = type.name
    let directives = type.definition.directives
    if directives[LockMarker.unused] == nil {
      uses.insert(.named(name))
      if type.kind.isInput { uses.insert(.sent(name)) }
      if type.kind == .input { assume(.sentAsSeveral(name), unless: directives[LockMarker.sent] != nil) }
      let applied = directives + type.members.flatMap(\.directives)
      if applied[LockMarker.unused] == nil, applied[LockMarker.sent] == nil { uses.insert(.sentFreely(name)) }
    }
    for object in directives[LockMarker.narrowed]?.arguments[LockMarker.to]?.items?.compactMap(\.string) ?? [] {
      uses.insert(.narrowed(abstract: name, object: Name(object)))
    }
    if type.kind.isInput { read(inputs: type.members) { Coordinate(name, $0) } }
    for field in type.members where type.kind.isComposite {
      let coordinate = Coordinate(name, field.name)
      uses.insert(.member(coordinate))
      uses.insert(.unknownArguments(coordinate))
      uses.insert(.received(field.type.name))
      read(inputs: field.arguments) { coordinate[argument: $0] }
      for partner in field.directives[LockMarker.merged]?.arguments[LockMarker.with]?.items?.compactMap(\.string) ?? []
      {
        let names = partner.split(separator: ".").map { Name(String($0)) }
        if names.count == 2 { uses.insert(.merged(coordinate, Coordinate(names[0], names[1]))) }
      }
    }
  }

  private mutating func read(_ directive: DirectiveDefinition) {
    let coordinate = Coordinate(directive: directive.name)
    uses.formUnion([.member(coordinate), .unknownArguments(coordinate)])
    uses.formUnion(directive.locations.map { .directiveLocation(directive.name, $0) })
    if directive.isRepeatable { uses.insert(.directiveRepeated(directive.name)) }
    read(inputs: directive.arguments) { coordinate[argument: $0] }
  }

  private mutating func read(inputs: [MemberDefinition], _ coordinateOf: (Name) -> Coordinate) {
    for input in inputs {
      let coordinate = coordinateOf(input.name)
      let sent = input.directives[LockMarker.sent]?.arguments ?? []
      assume(.omitted(coordinate), unless: input.isRequired || sent[LockMarker.always]?.boolean == true)
      guard input.directives[LockMarker.unused] == nil else { continue }
      uses.insert(.member(coordinate))
      let nonNull = sent[LockMarker.nonNull]?.items?.compactMap(\.integer) ?? []
      for level in input.nullableLevels { assume(.null(coordinate, level: level), unless: nonNull.contains(level)) }
    }
  }

  private mutating func assume(_ use: Use, unless isRuledOut: Bool) {
    if isRuledOut { ruledOut.insert(use) } else { uses.insert(use) }
  }
}

extension MemberDefinition {
  /// The levels at which an input can meet null. A default lets a nullable variable stand where null may not.
  package var nullableLevels: [Int] {
    type.strictness.enumerated().filter { !$1 || ($0 == 0 && defaultValue != nil) }.map(\.offset)
  }
}
