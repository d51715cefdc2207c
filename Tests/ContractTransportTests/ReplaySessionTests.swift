import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractTransport
import Foundation
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct ReplaySessionTests {
  private static func engine(answering text: String) -> Engine {
    let source = Source(path: "a.yaml", text: "{ http: { api: get /graphql }, response: { body: { text: n\(text) } } }")
    let router = Router(ContractFile(source, catalog: .empty).contracts)
    let project = Project(schema: Fixture.schema, catalog: .empty, settings: .detached)
    return Engine(Routes(router, scenario: nil), in: .project(project), at: .line(1, of: source.path))
  }

  @Test(arguments: [1, 17, 2000])
  func eachRequestIsAnsweredOnceByItsOwnEngine(count: Int) async {
    let session = ReplaySession()
    let (replies, arrival) = AsyncStream<(Int, Data?)>.makeStream()
    DispatchQueue.concurrentPerform(iterations: count) { index in
      session.send(URLRequest(url: Fixture.endpoint), to: Self.engine(answering: "\(index)")) { data, _, _ in
        arrival.yield((index, data))
      }
    }
    var answered: Set<Int> = []
    for await (index, data) in replies.prefix(count) where data == Data("n\(index)".utf8) { answered.insert(index) }
    withExtendedLifetime(session) { #expect(answered.count == count) }
  }
}
