import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct DeferredPartsTests {
  /// The first result's data, and then "label path data" for each patch, with no quotes.
  private func parts(_ query: String, _ body: String, schema: Schema? = Fixture.schema) throws -> [String]? {
    let root = try Fixture.json(body.replacing(/[A-Za-z_]+/) { $0.0 == "null" ? "null" : "\"\($0.0)\"" }).root
    let variables = [Value.Member(Name("no"), Value(.boolean(false)))]
    let split = DeferredParts(
      of: try #require(root[.data]), for: try Fixture.operation(query), variables: variables, in: schema)
    return split?.results(of: root)?.map { result in
      let item = result[.incremental]?.items?[0] ?? result
      return [item[.label], item[.path], item[.data], item[.errors]?.items?[0][.message]].compactMap { $0?.json }
        .joined(separator: " ").replacing("\"", with: "")
    }
  }

  @Test(arguments: [
    ("{ count ... @defer { old } }", "{count:1,old:a}", ["{count:1}", "[] {old:a}"]),
    (
      #"{ hero { friends { id ... @defer(label: "n") { id name } } } }"#,
      "{hero:{friends:[{id:a,name:b},null,{id:c,name:d}]}}",
      ["{hero:{friends:[{id:a},null,{id:c}]}}", "n [hero,friends,0] {id:a,name:b}", "n [hero,friends,2] {id:c,name:d}"]
    ),
    (
      "{ human { id ...F @defer } } fragment F on Human { ship { name ... @defer { length } } }",
      "{human:{id:a,ship:{name:b,length:1}}}", ["{human:{id:a}}", "[human] {ship:{name:b}}", "[human,ship] {length:1}"]
    ),
    (
      "{ human { ship { name } ... @defer { ship { length } } } }",
      "{human:{__typename:Human,ship:{name:b,length:1,stray:2}}}",
      ["{human:{__typename:Human,ship:{name:b,stray:2}}}", "[human] {ship:{length:1,stray:2}}"]
    ),
    (
      "{ search { __typename ... on Droid @defer { job } ... on Character @defer { id } } }",
      "{search:[{__typename:Human,id:a},{__typename:Ship}]}",
      ["{search:[{__typename:Human},{__typename:Ship}]}", "[search,0] {id:a}"]
    ),
  ])
  func aBodyIsSplitAtEachDeferWithOrWithoutASchema(query: String, data: String, expected: [String]) throws {
    #expect(try parts(query, "{data:\(data)}") == expected)
    #expect(try parts(query, "{data:\(data)}", schema: nil) == expected)
  }

  @Test(arguments: [
    "{ count ... @defer(if: false) { old } }", "{ count ... @defer(if: $no) { old } }",
    "{ count ... @defer @include(if: $no) { old } }",
    "{ count hero { ... @defer { id } } }", "{ count ... @defer { now } }",
  ])
  func aDeferThatHasNothingToSendLeavesTheBodyWhole(query: String) throws {
    #expect(try parts(query, "{data:{count:1,old:a,hero:null}}") == nil)
  }

  @Test func anErrorGoesWithThePartThatHasItsField() throws {
    let body = "{data:{now:null,old:null},errors:[{message:late,path:[old]},{message:early,path:[now]}]}"
    #expect(try parts("{ now ... @defer { old } }", body) == ["{now:null} early", "[] {old:null} late"])
  }

  @Test func aCycleOfDeferredFragmentsEnds() throws {
    #expect(try parts("{ ...F } fragment F on Query { count ...F @defer }", "{data:{count:1}}")?.count == 2)
  }
}
