import ContractLoading
import Testing

struct SourceJudgeTests {
  @Test(
    arguments: [
      ("ios/AppTests/Mocks/a.json", "ios/AppTests"), ("Sources/App/Tests/a.json", "Sources/App/Tests"),
      ("Sources/ABTests/schema.graphql", nil), ("App/schema.graphql", nil),
    ] as [(String, String?)])
  func aFeatureBelowSourcesIsNoFolderOfTests(path: String, folder: String?) {
    #expect(SourceJudge.testFolder(of: path) == folder)
  }
}
