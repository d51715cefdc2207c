import ContractBase
import GraphQLSyntax

/// Federation's `@inaccessible`: a router hides what has it from every client.
package struct Inaccessibility {
  /// The directive, under each name that the schema gives it.
  private var marks = [Name("inaccessible"), Name("federation__inaccessible")]
  private var hidden: Set<Coordinate> = []

  /// The documents as a client sees them.
  package static func apply(to documents: [Document]) -> [Document] {
    var scan = Inaccessibility()
    for link in documents.flatMap(\.schemas).flatMap(\.directives) { scan.readNames(from: link) }
    for document in documents { scan.find(in: document) }
    return scan.hidden.isEmpty ? documents : documents.map(scan.visiblePart)
  }

  /// `@link` and `@core` can rename a feature's directive, and so can an import.
  private mutating func readNames(from link: Directive) {
    let arguments = Value(.object(link.arguments))
    let feature = (arguments["url"] ?? arguments["feature"])?.string?.split(separator: "/") ?? []
    if let alias = arguments["as"]?.string {
      if feature.contains("inaccessible") { marks.append(Name(alias)) }
      if feature.contains("federation") { marks.append(Name(alias + "__inaccessible")) }
    }
    for item in arguments["import"]?.items ?? [] where item["name"]?.string == "@inaccessible" {
      if let alias = item["as"]?.string { marks.append(Name(String(alias.dropFirst()))) }
    }
  }

  private mutating func find(in document: Document) {
    for type in document.types {
      note(type.directives, on: Coordinate(type.name))
      for member in type.members {
        note(member.directives, on: Coordinate(type.name, member.name))
        for argument in member.arguments {
          note(argument.directives, on: Coordinate(type.name, member.name, argument: argument.name))
        }
      }
    }
    for directive in document.directives {
      for argument in directive.arguments {
        note(argument.directives, on: Coordinate(directive: directive.name)[argument: argument.name])
      }
    }
  }

  private mutating func note(_ directives: [Directive], on coordinate: @autoclosure () -> Coordinate) {
    if directives.contains(where: { marks.contains($0.name) }) { hidden.insert(coordinate()) }
  }

  private func isVisible(_ type: Name) -> Bool { !hidden.contains(Coordinate(type)) }

  private func visible(_ members: [MemberDefinition], _ coordinate: (Name) -> Coordinate) -> [MemberDefinition] {
    members.filter { !hidden.contains(coordinate($0.name)) && isVisible($0.type.name) }.map { member in
      member.with(arguments: visible(member.arguments) { coordinate(member.name)[argument: $0] })
    }
  }

  private func visiblePart(of whole: Document) -> Document {
    var document = whole
    document.types = whole.types.filter { isVisible($0.name) }.map { type in
      var part = type
      part.interfaces.removeAll { !isVisible($0.name) }
      part.unionMembers.removeAll { !isVisible($0.name) }
      part.members = visible(type.members) { Coordinate(type.name, $0) }
      return part
    }
    for index in document.schemas.indices { document.schemas[index].roots.removeAll { !isVisible($0.type.name) } }
    for (index, directive) in whole.directives.enumerated() {
      document.directives[index].arguments = visible(directive.arguments) {
        Coordinate(directive: directive.name)[argument: $0]
      }
    }
    return document
  }
}
