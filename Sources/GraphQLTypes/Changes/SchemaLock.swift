import GraphQLSyntax

/// The part of a schema that an app uses, which stands in for the whole as the older side of a comparison.
///
/// It also holds what is needed only to notice additions and changed defaults. `@lock_unused` marks those parts, and
/// `@lock_narrowed` lists the possible types that fragments rely on, so the app's uses can be read back from the lock alone.
package struct SchemaLock: Sendable {
  package static let version = 1
  private static let header = "# contracts schema.lock, format "
  static let unused = Name("lock_unused")
  static let narrowed = Name("lock_narrowed")
  static let narrowedArgument = Name("to")

  package let schema: Schema
  /// The uses that the lock was made from, as far as they decide whether a change breaks the app.
  package let uses: Set<Use>

  /// A lock may declare no query root: an app can use only mutations.
  package init(_ document: Document) throws {
    let built = SchemaBuilder.build([document])
    if let fault = built.fatalFaults.first(where: { $0.code != .missingQueryRoot }) { throw fault }
    schema = built.schema
    uses = Self.uses(in: built.schema)
  }

  /// Whether the text is a lock. It throws for one in a format that this version doesn't know.
  package static func isLock(_ source: Source) throws -> Bool {
    // A licence may have been put above the header.
    guard let start = Array(source.bytes.prefix(4096)).offset(of: Array(header.utf8)) else { return false }
    let format = source.bytes.dropFirst(start + header.utf8.count).prefix { !$0.isWhitespace }.text
    guard Int(format) == version else {
      let message =
        "this lock has format \(format.shortened()), but this version of contracts reads format \(version); upgrade it"
      throw Finding(.unsupportedVersion, message, at: source.start)
    }
    return true
  }

  /// The text of the lock for these uses of `schema`.
  package static func text(for uses: Set<Use>, of schema: Schema) -> String {
    """
    \(header)\(version)
    # The part of the schema that this app uses. Commit it; `contracts lock` rewrites it.
    # @lock_unused marks what is here only so that additions and changed defaults are noticed.

    \(Printer.print(LockBuilder(schema: schema, uses: uses).document))
    """
  }

  static func isMarker(_ directive: Name) -> Bool { directive == unused || directive == narrowed }

  /// Whether a change to this part of the schema would be noticed, both here and by the server's team.
  package func protects(_ use: Use) -> Bool {
    switch use {
    case .root, .directiveLocation, .directiveRepeated, .narrowed: uses.contains(use)
    case .member(let coordinate): uses.contains(use) || coordinate.type.map(BuiltIns.isType) == true
    case .named(let name): uses.contains(use) || BuiltIns.isType(name)
    case .sentFreely(let name): uses.contains(use) || BuiltIns.isType(name)
    case .received, .sent, .omitted: true
    }
  }

  private static func uses(in schema: Schema) -> Set<Use> {
    var uses = Set(schema.definition.roots.map { Use.root($0.kind) })
    func addInputs(_ inputs: [MemberDefinition], _ coordinate: (Name) -> Coordinate) {
      for input in inputs {
        if input.directives[unused] == nil { uses.insert(.member(coordinate(input.name))) }
        if !input.isRequired { uses.insert(.omitted(coordinate(input.name))) }
      }
    }
    for type in schema.types where !type.isBuiltIn {
      let (name, directives) = (type.name, type.definition.directives)
      if directives[unused] == nil {
        uses.insert(.named(name))
        if type.kind.isInput { uses.insert(.sent(name)) }
        if type.members.allSatisfy({ $0.directives[unused] == nil }) { uses.insert(.sentFreely(name)) }
      }
      for object in directives[narrowed]?.arguments[narrowedArgument]?.items?.compactMap(\.string) ?? [] {
        uses.insert(.narrowed(abstract: name, object: Name(object)))
      }
      if type.kind.isInput { addInputs(type.members) { Coordinate(name, $0) } }
      for field in type.members where type.kind.isComposite {
        uses.formUnion([.member(Coordinate(name, field.name)), .received(field.type.name)])
        addInputs(field.arguments) { Coordinate(name, field.name, argument: $0) }
      }
    }
    for directive in schema.directives where !BuiltIns.isDirective(directive.name) && !isMarker(directive.name) {
      uses.insert(.member(Coordinate(directive: directive.name)))
      uses.formUnion(directive.locations.map { .directiveLocation(directive.name, $0) })
      if directive.isRepeatable { uses.insert(.directiveRepeated(directive.name)) }
      addInputs(directive.arguments) { Coordinate(directive: directive.name)[argument: $0] }
    }
    return uses
  }
}

extension SchemaLock {
  /// The changes that touch the app that the lock was made for. What the lock lacks is no change.
  package func changes(to new: Schema) -> [SchemaChange] {
    SchemaDiff.changes(from: schema, to: new, countingNewImplementers: true).filter { change in
      change.touches.contains(where: uses.contains) || change.kind == .deprecationAdded
        || change.kind == .fieldChangedKindSafe
    }
  }
}
