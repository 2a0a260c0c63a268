<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="6.1" tests="2" failures="0">
  <testsuite name="Root Suite" timestamp="2026-03-02T10:00:00" tests="0" file="cypress/e2e/login.cy.js" time="0.000" failures="0">
  </testsuite>
  <testsuite name="login" timestamp="2026-03-02T10:00:00" tests="3" time="5.0" failures="1">
    <testcase name="login signs in" time="0.800" classname="signs in">
    </testcase>
    <testcase name="login rejects a wrong password" time="4.200" classname="rejects a wrong password">
      <failure message="Timed out retrying after 4000ms: Expected to find element: `.error`, but never found it." type="AssertionError"><![CDATA[AssertionError: Timed out retrying after 4000ms: Expected to find element: `.error`, but never found it.
    at Context.eval (webpack:///./cypress/e2e/login.cy.js:14:7)]]></failure>
    </testcase>
    <testcase name="login remembers me" time="0.000" classname="remembers me">
      <skipped/>
    </testcase>
  </testsuite>
  <testsuite name="Root Suite" timestamp="2026-03-02T10:00:06" tests="0" file="cypress/e2e/profile.cy.js" time="0.000" failures="0">
  </testsuite>
  <testsuite name="profile" timestamp="2026-03-02T10:00:06" tests="1" time="1.1" failures="0">
    <testcase name="profile signs in" time="1.100" classname="signs in">
    </testcase>
  </testsuite>
</testsuites>
