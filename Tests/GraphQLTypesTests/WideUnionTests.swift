import GraphQLTypes
import TestSupport
import Testing

/// Far into a list, an item's type is sought among a few. Alone, it is sought among all, and that is the oracle.
struct WideUnionTests {
  private static let keys = ["a", "b", "c", "d", "e", "f", "g", "h"]

  @Test(arguments: 0..<6)
  func anItemOfALongListGetsTheFindingsThatItGetsAlone(seed: Int) throws {
    var random = Seeded(seed)
    let fields = (0..<20).map { _ in ["a"] + Self.keys.dropFirst().filter { _ in random.chance(40) } }
    let types = fields.indices.map { "T\($0)" }
    let definitions = zip(types, fields).map { "type \($0) { \($1.joined(separator: ": Int ")): Int }" }
    let fragments = zip(types, fields).map { type, own in
      "... on \(type) { a \(own.filter { _ in random.chance(80) }.joined(separator: " ")) }"
    }
    let sdl = "type Query { u: [U] } union U = \(types.joined(separator: "|")) \(definitions.joined())"
    let checker = BodyChecker(schema: try Fixture.build(sdl).schema)
    let operation = try Fixture.operation("{ u { \(fragments.joined()) } }")
    let expectation: GraphQLTypes.Expectation =
      seed % 2 == 0 ? .operation(operation, variables: []) : .selector(operation, variables: [])
    func subjects(_ items: [String]) throws -> [[String]] {
      var found = items.map { _ in [String]() }
      let body = try Fixture.json(#"{"data":{"u":[\#(items.joined(separator: ","))]}}"#)
      for finding in checker.check(body, against: expectation) {
        guard case .index(let index) = finding.path?[2] else { continue }
        found[index].append("\(finding.code) \(finding.coordinate?.description ?? "")")
      }
      return found
    }
    let items = (0..<400).map { _ in
      let keys = (Self.keys + ["stray", "a", "a"]).filter { _ in random.chance(25) }
      return "{\(keys.map { #""\#($0)":1"# }.joined(separator: ","))}"
    }
    #expect(try subjects(items) == items.map { try subjects([$0])[0] })
  }
}
