#if canImport(XCTest)
  import Foundation
  import GraphQLContracts
  import XCTest

  extension XCTestCase {
    /// Makes a stub that lives until the test ends, when its errors fail the test and its warnings are printed.
    /// With `strict`, warnings and unused stubs fail it too. The other parameters are those of `ContractStub.init`.
    public func makeContractStub(
      project: ContractProject? = nil, contracts: [URL] = [], schema: URL? = nil, config: URL? = nil,
      scenario: String? = nil, unstubbed: ContractStub.Unstubbed = .fail, strict: Bool = false,
      file: StaticString = #filePath, line: UInt = #line,
      @StubEndpointBuilder endpoints: () throws -> [any StubEndpoint] = { [] }
    ) throws -> ContractStub {
      nonisolated(unsafe) let run = testRun
      // XCTest gives an error that a test throws no place. One that the test catches is no failure.
      @Sendable func uncaught(_ thrown: [ContractFinding]) -> [ContractFinding] {
        run?.unexpectedExceptionCount ?? 0 > 0 ? thrown : []
      }
      @Sendable func isCutShort() -> Bool { run?.hasBeenSkipped == true || run?.unexpectedExceptionCount ?? 0 > 0 }
      do {
        let stub = try ContractStub(
          project: project, contracts: contracts, schema: schema, config: config, scenario: scenario,
          unstubbed: unstubbed, file: file, line: line, endpoints: endpoints)
        addTeardownBlock {
          let findings = await stub.finalFindings(strict: strict, isCutShort: isCutShort())
          report(findings + uncaught(stub.lastThrown.withLock { $0 }), file: file, line: line)
        }
        return stub
      } catch let failure as ContractFailure {
        addTeardownBlock { report(uncaught(failure.findings), file: file, line: line) }
        throw failure
      }
    }
  }

  private func report(_ findings: [ContractFinding], file: StaticString, line: UInt) {
    for finding in findings {
      // XCTFail takes only a literal path, so a finding in another file names its place in the message.
      let isHere = finding.file == "\(file)"
      if finding.severity == .warning {
        print(finding)
      } else {
        XCTFail(
          isHere ? finding.testMessage : finding.description, file: file, line: isHere ? UInt(finding.line) : line)
      }
    }
  }
#endif
