import React from 'react';
import { render } from 'react-dom';
import 'react-select/dist/react-select.css';
import './app.css';
import { Checkout } from './Checkout.jsx';
import { Cabin, Extras } from './OnBoard.jsx';
import { Passengers } from './Passengers.jsx';
import { Crossing, Vehicle } from './Trip.jsx';

const STEPS = [
  ['/', 'Crossing', Crossing],
  ['/vehicle', 'Vehicle', Vehicle],
  ['/passengers', 'Passengers', Passengers],
  ['/cabin', 'Cabin', Cabin],
  ['/extras', 'Extras', Extras],
  ['/checkout', 'Checkout', Checkout],
];
const [, title, Step] = STEPS.find(([path]) => path === location.pathname);

render(
  <main>
    <nav aria-label="Steps">
      {STEPS.map(([path, name]) => <a key={path} href={path}>{name}</a>)}
    </nav>
    <h1>{title}</h1>
    <Step />
  </main>,
  document.getElementById('root'),
);
