import ContractBase
import GraphQLSyntax

/// No fragment spreads itself, directly or through others (spec 5.5.2.2).
enum FragmentCycles {
  static func check(_ fragments: FragmentSet, in context: inout RuleContext) {
    let definitions = fragments.definitions
    let edges = definitions.map { fragment in
      fragment.spreads.compactMap { spread in fragments.position(of: spread.name).map { ($0, spread.location) } }
    }
    forEachCycle(in: edges) { cycle, location in
      let through = cycle.dropFirst().prefix(5).map { definitions[$0].name }
      let route = through.isEmpty ? "" : ", through \(listed(through, "and", limit: 4))"
      let name = definitions[cycle[cycle.startIndex]].name
      context.report(.fragmentCycle, at: location, naming: name, "the fragment \(name) spreads itself\(route)")
    }
  }
}
