import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What a test does to its stub while it runs.
struct ControlTests {
  private func count(_ value: Int) -> StubResponse { .graphQL(data: ["count": value]) }
  private func endpoint(_ value: Int) -> GraphQLEndpoint {
    GraphQLEndpoint(.operations("Count"), response: count(value))
  }
  private func answer(of stub: ContractStub, _ variables: [String: ContractValue] = [:]) async throws -> Int? {
    try await stub.send("query Count { count }", variables)[path: "data.count"]?.int
  }

  @Test func theNewestOverrideWinsUntilItIsRemoved() async throws {
    let stub = try ContractStub(scenario: "s") {
      GraphQLEndpoint(.operations("Count"), scenario: "s", response: count(1))
    }
    let second = try stub.use(endpoint(2))
    let third = try stub.use { endpoint(3) }
    #expect(try await answer(of: stub) == 3)
    third.remove()
    #expect(try await answer(of: stub) == 2)
    second.remove()
    #expect(try await answer(of: stub) == 1)
    try stub.verify(strict: true)
  }

  @Test func aResetReturnsToTheStart() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.operations("Count"), response: .sequence(count(1), count(2))) }
    _ = try await answer(of: stub)
    _ = try? await stub.send("{ miss }")
    try stub.use(endpoint(9))
    stub.scenario = "other"
    #expect(stub.findings.map(\.code) == ["unmatched-request", "unknown-scenario"])
    stub.reset()
    #expect(stub.requests.isEmpty)
    #expect(stub.scenario == nil)
    #expect(try await answer(of: stub) == 1)
    #expect(stub.findings == [])
  }

  @Test func aSequenceRepeatsItsLastStepAndEachIsChecked() async throws {
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("Count"), response: .sequence(count(1), .failure(.timedOut), count(3)))
    }
    #expect(try await answer(of: stub) == 1)
    #expect(stub.unusedStubs == ["Count #2", "Count #3"])
    #expect(await ending { try await answer(of: stub) as Any } == .failure(.timedOut))
    #expect(try await [answer(of: stub), answer(of: stub)] == [3, 3])
    let bad = GraphQLEndpoint(.operations("Count"), response: .sequence(count(1), .graphQL(data: ["count": "2"])))
    #expect(try await failure { try ContractStub(schema: Fixture.url) { bad } }.map(\.code) == ["wrong-type"])
  }

  @Test func aGateHoldsAReplyThatCanStillBeCancelled() async throws {
    let gate = StubGate()
    let stub = try ContractStub { GraphQLEndpoint(.operations("Count"), response: count(1).held(by: gate)) }
    let cancelled = Task { try await answer(of: stub, ["n": 1]) }
    #expect(try await stub.nextRequest("Count").variables["n"] == 1)
    async let held = answer(of: stub, ["n": 2])
    #expect(try await stub.nextRequest("Count").variables["n"] == 2)
    cancelled.cancel()
    #expect(await ending { try await cancelled.value as Any } == .failure(.cancelled))
    gate.open()
    #expect(try await held == 1)
    #expect(stub.requests(named: "Count").count == 2)
  }

  @Test func aGateThatOpensAndClosesLetsGoWhatHadCome() async throws {
    let gate = StubGate()
    let stub = try ContractStub { GraphQLEndpoint(.operations("Count"), response: count(1).held(by: gate)) }
    for _ in 0..<20 {
      async let held = answer(of: stub)
      try await stub.nextRequest()
      gate.open()
      gate.close()
      #expect(try await held == 1)
    }
    var later = URLRequest(url: Fixture.endpoint, graphQLQuery: "query Count { count }")
    later.timeoutInterval = 0.05
    let error = await #expect(throws: URLError.self) { try await stub.session.data(for: later) }
    #expect(error?.code == .timedOut)
  }

  @Test func aVerdictCoversEachRequestThatHasArrived() async throws {
    for _ in 0..<100 {
      let stub = try ContractStub()
      async let _ = answer(of: stub)
      try await stub.nextRequest()
      #expect(stub.errorCodes == ["unmatched-request"])
    }
  }

  @MainActor @Test func aHandlerThatNeedsTheTestsActorIsAwaited() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(
        .operations("Count"), response: .dynamic { _ in await MainActor.run { .graphQL(data: ["count": "x"]) } })
    }
    async let _ = answer(of: stub)
    try await stub.nextRequest()
    // Beside other tests, the handler may get its turn only after one wait has ended.
    for _ in 0..<30 where stub.errorCodes.isEmpty { await stub.waitForHandlers() }
    #expect(stub.errorCodes == ["wrong-type"])
  }

  @Test func anOverrideThatWasRemovedUnusedIsUnused() throws {
    let stub = try ContractStub()
    try stub.use(endpoint(1)).remove()
    #expect(stub.unusedStubs == ["Count"])
    try stub.verify()
  }

  @Test func aCatchAllComesAfterAProjectsContracts() async throws {
    let stub = try ContractStub(project: .nearest) { CatchAllEndpoint { _ in throw URLError(.badURL) } }
    #expect(try await stub.send("query Viewer { viewer { name } }")["data"] != .none)
  }

  @Test func aRequestThatAPredicateRefusesIsSaid() async throws {
    let stub = try ContractStub { endpoint(1) }
    _ = try await answer(of: stub)
    let findings = try await failure { try await stub.nextRequest("Count", timeout: .zero) { _ in false } }
    #expect(
      findings.map(\.message) == [
        "no request for Count that passes `where` came in 0.0 seconds; the app has sent Count"
      ])
  }

  @Test func aRequestThatNeverComesIsSaid() async throws {
    let stub = try ContractStub { endpoint(1) }
    _ = try await answer(of: stub)
    let findings = try await failure { try await stub.nextRequest("Other", timeout: .milliseconds(10)) }
    #expect(findings.map(\.message) == ["no request for Other came in 0.01 seconds; the app has sent Count"])
  }

  @Test func anEndpointMatchesByClosureAbsenceAndURL() async throws {
    let id = "7"
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("Count"), url: Fixture.loopback("/other"), response: count(1))
      GraphQLEndpoint(.operations("Count"), variables: ["id": id], response: count(2))
      GraphQLEndpoint(.operations("Count"), where: { $0.variables["n"]?.int ?? 0 > 5 }, response: count(3))
      GraphQLEndpoint(.operations("Count"), absent: ["input.after"], url: Fixture.endpoint, response: count(4))
    }
    #expect(
      try await [answer(of: stub, ["id": "7"]), answer(of: stub, ["n": 6]), answer(of: stub, ["input": [:]])] == [
        2, 3, 4,
      ])
    #expect(stub.findings == [])
    _ = try? await answer(of: stub, ["input": ["after": nil]])
    #expect(stub.errorCodes == ["unmatched-request"])
  }

  @Test func aStrictVerdictFailsOnWarningsAndUnusedStubs() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.query("{ old }"), response: .graphQL(filling: [:]))
    }
    try stub.verify()
    #expect(try await failure { try stub.verify(strict: true) }.map(\.code) == ["deprecated", "unused-stub"])
  }

  @Test func aVerdictWaitsForAHandlerThatIsStillRunning() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(
        .operations("Count"),
        response: .dynamic { _ in
          try await Task.sleep(for: .milliseconds(100))
          return .graphQL(data: ["count": "late"])
        })
    }
    async let late = answer(of: stub)
    try await stub.nextRequest()
    // The handler needs a thread of the pool, which the other tests may leave it only much later.
    let findings = try await failure { try stub.verify(strict: true) }
    #expect([["wrong-type"], ["unfinished-handler"]].contains(findings.map(\.code)))
    _ = try await late
    #expect(stub.errorCodes == ["wrong-type"])
  }

  @Test func anExpectationInAHandlerIsItsTests() async throws {
    try await withKnownIssue {
      let stub = try ContractStub {
        GraphQLEndpoint(
          .operations("Count"),
          response: .dynamic { request in
            #expect(request.variables["id"] == "wanted")
            return .ok(body: .json(1))
          })
      }
      _ = try await answer(of: stub)
    } matching: {
      if case .expectationFailed = $0.kind { true } else { false }
    }
  }

  @Test func aProjectIsFoundFromTheTestsOwnFile() async throws {
    let stub = try ContractStub(project: .nearest, scenario: "signed-out") {
      GraphQLEndpoint(.operations("getConfig"), response: .graphQL(filling: ["featureFlag": false]))
    }
    #expect(try await stub.send("query Viewer { viewer { name } }")[path: "errors[0].path"] == ["viewer"])
    #expect(try await stub.send("query getConfig { featureFlag }") == ["data": ["featureFlag": false]])
    try stub.verify(strict: true)
  }

  @Test func oneOfSeveralProjectsIsChosenByName() async throws {
    let files = try Sandbox([
      ".contracts.yml": "projects: { a: { schema: a.graphqls }, b: { schema: b.graphqls } }",
      "a.graphqls": "type Query { a: Int }",
      "b.graphqls": "type Query { b: Int }",
      "contracts/b.yaml": "{ graphQL: { query: '{ b }' }, response: { body: { fill: { b: 7 } } } }",
    ])
    #expect(try await ContractStub(project: .at(files.root).named("b")).send("{ b }") == ["data": ["b": 7]])
    #expect(try ContractStub(project: .at(files.root).named("a")).unusedStubs == [])
    #expect(try await failure { try ContractStub(project: .at(files.root)) }.map(\.code) == ["invalid-configuration"])
  }

  @Test func aTestsOwnSelectorNeedsToFitOnlyWhatItAnswers() async throws {
    let files = try Sandbox(
      contracts: "", operations: "query Long { hero { id name } } query Short { hero { id } }", [".contracts.yml": ""])
    let stub = try ContractStub(project: .at(files.root)) {
      GraphQLEndpoint(.query("{ hero { id } }"), response: .graphQL(data: ["hero": ["id": "1"]]))
    }
    _ = try await stub.send("query Short { hero { id } }")
    #expect(stub.errorCodes == [])
    _ = try await stub.send("query Long { hero { id name } }")
    #expect(stub.errorCodes == ["missing-field"])
  }
}
