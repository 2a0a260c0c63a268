import React from 'react';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';

const themed = (Base) => (props) => <Base className="dropdown" classNamePrefix="dropdown" {...props} />;

export const Dropdown = themed(Select);
export const AsyncDropdown = themed(AsyncSelect);
export const CreatableDropdown = themed(CreatableSelect);
