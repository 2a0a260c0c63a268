const FORMS = {
  register: {
    title: 'Register for Harbour Conference',
    showProgressBar: 'top',
    completedHtml: '<h3>See you in June!</h3>',
    pages: [
      {
        title: 'About you',
        elements: [
          { type: 'text', name: 'name', title: 'Full name', isRequired: true },
          { type: 'text', name: 'email', title: 'Work email', placeHolder: 'you@company.example', validators: [{ type: 'email' }] },
          { type: 'dropdown', name: 'country', title: 'Country', choices: ['Kenya', 'Norway', 'Peru'] },
        ],
      },
      {
        title: 'Your ticket',
        elements: [
          { type: 'radiogroup', name: 'ticket', title: 'Ticket type', choices: ['Standard', 'Student', 'Speaker'] },
          { type: 'text', name: 'school', title: 'University', visibleIf: "{ticket} = 'Student'" },
          { type: 'checkbox', name: 'workshops', title: 'Workshops', choices: ['Testing', 'Security', 'Design'], hasSelectAll: true },
        ],
      },
    ],
  },
  feedback: {
    title: 'How was it?',
    showPreviewBeforeComplete: 'showAnsweredQuestions',
    elements: [
      { type: 'rating', name: 'overall', title: 'Overall rating', minRateDescription: 'Awful', maxRateDescription: 'Superb' },
      { type: 'matrix', name: 'parts', title: 'Rate each part', columns: ['Poor', 'Fair', 'Good'], rows: ['Talks', 'Venue', 'Food'] },
      { type: 'comment', name: 'remarks', title: 'Anything else?', description: 'The organisers read every answer.' },
    ],
  },
  expenses: {
    title: 'Speaker expenses',
    elements: [
      {
        type: 'matrixdynamic', name: 'costs', title: 'Costs', rowCount: 1, addRowText: 'Add a cost',
        columns: [{ name: 'item', title: 'Item', cellType: 'text' }, { name: 'amount', title: 'Amount', cellType: 'text', inputType: 'number' }],
      },
      { type: 'multipletext', name: 'bank', title: 'Bank account', items: [{ name: 'holder', title: 'Holder' }, { name: 'iban', title: 'IBAN' }] },
    ],
  },
};
